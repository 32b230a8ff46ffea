import { useMonitor } from "../lib/monitor.ts";
import { useStore } from "../lib/store.ts";

const BAR_COUNT = 22;
const HEIGHT = 90;
/** The hold that fills the plot's height. */
const LONG_HOLD_MS = 200;

function getMedian(values: number[]): number {
  return Math.round(values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0);
}

/** The latest presses as bars: spaced as they were typed, and as tall as they were held. */
export function Rhythm() {
  const presses = useStore(useMonitor().activity.presses).toSorted((a, b) => a.downMs - b.downMs);
  const timings = presses.map(({ downMs, upMs }, index) => ({
    downMs,
    holdMs: upMs - downMs,
    gapMs: downMs - (presses[index - 1]?.downMs ?? downMs),
  }));
  let x = 160;
  const bars = timings
    .slice(-BAR_COUNT)
    .reverse()
    .map(({ downMs, holdMs, gapMs }) => {
      const height = Math.min(Math.max(holdMs / LONG_HOLD_MS, 0.05), 0.85) * HEIGHT;
      const bar = { key: `${downMs} ${holdMs}`, x: x - 10, height };
      x -= 4 + Math.min(gapMs, 600) / 35;
      return bar;
    });

  return (
    <figure>
      <h3>Your rhythm</h3>
      <svg className="plot" viewBox={`0 0 160 ${HEIGHT}`} role="img" aria-label="Your latest key presses">
        {bars.map(({ key, x, height }) => (
          <rect key={key} x={x} y={(HEIGHT - height) / 2} width={3.5} height={height} rx={1.75} />
        ))}
      </svg>
      <figcaption>
        {timings.length > 1
          ? `${getMedian(timings.map(({ holdMs }) => holdMs))} ms held, ${getMedian(timings.map(({ gapMs }) => gapMs))} ms apart`
          : "Waiting for keys"}
      </figcaption>
    </figure>
  );
}

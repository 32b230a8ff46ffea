import { type Snapshot, SPAN_MS } from "../lib/snapshot.ts";

const WIDTH = 340;
const TOP = 18;
const BOTTOM = 84;
const MARGIN = 5;
const MIN_SPAN_MS = 15_000;

/** Suspicion over the last minute of activity, against the limit. The strip below it is the status. */
export function SuspicionChart({ snapshot: { history, state } }: { snapshot: Snapshot }) {
  const startMs = history[0]?.activeMs ?? 0;
  const spanMs = Math.min(Math.max((history.at(-1)?.activeMs ?? 0) - startMs, MIN_SPAN_MS), SPAN_MS);
  const points = history.map(({ activeMs, fraction, status }) => ({
    x: MARGIN + ((activeMs - startMs) / spanMs) * (WIDTH - 2 * MARGIN),
    y: BOTTOM - fraction * (BOTTOM - TOP),
    status,
  }));
  const last = points.at(-1) ?? { x: MARGIN, y: BOTTOM };
  const line = points.map(({ x, y }) => `${x},${y}`).join(" ");
  const changes = points.filter(({ status }, index) => status !== points[index - 1]?.status);
  const summary =
    state.status === "intruder"
      ? "over the limit"
      : `${state.suspicion.toFixed(1)} of ${state.limit.toFixed(1)}`;

  return (
    <section>
      <h3>
        Suspicion over time <small>{summary}</small>
      </h3>
      <svg className="chart" viewBox={`0 0 ${WIDTH} 98`} role="img" aria-label={`Suspicion is ${summary}`}>
        <line className="limit" x1={0} x2={WIDTH} y1={TOP} y2={TOP} />
        <text x={0} y={TOP - 6}>
          alarm
        </text>
        <line className="axis" x1={0} x2={WIDTH} y1={BOTTOM} y2={BOTTOM} />
        <g data-tone={state.status === "intruder" ? "intruder" : "learning"}>
          <polygon points={`${MARGIN},${BOTTOM} ${line} ${last.x},${BOTTOM}`} />
          <polyline points={line} />
          <circle cx={last.x} cy={last.y} r={3.5} />
        </g>
        {changes.map(({ x, status }, index) => (
          <rect
            key={`${x}${status}`}
            data-tone={status}
            x={x - MARGIN}
            y={BOTTOM + 9}
            width={(changes[index + 1]?.x ?? last.x + 2 * MARGIN) - x}
            height={4}
          />
        ))}
      </svg>
    </section>
  );
}

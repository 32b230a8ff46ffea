// One hand on different mice and screens.
import { replay } from "../support/replay.ts";
import type { TraceEvent } from "../support/traces.ts";
import { expect, openPage, test } from "./fixture.ts";

interface Setup {
  reportsPerSecond?: number;
  zoom?: number;
  /** Added to x halfway through, as when the window moves to another screen. */
  jump?: number;
}

/** A simulated hand that clicks on scattered targets, reaching each along a bent path with corrections. */
function simulatePointing(
  from: number,
  count: number,
  { reportsPerSecond = 125, zoom = 1, jump = 0 }: Setup = {},
) {
  const target = (index: number) => ({
    x: 100 + ((index ** 2 * 397) % 1009),
    y: 250 + ((index * 211) % 401),
  });
  const events: TraceEvent[] = [];
  for (let index = from; index < from + count; index++) {
    const [start, end] = [target(index), target(index + 1)];
    const [startMs, lengthMs] = [index * 1500, 400 + ((index * 67) % 200)];
    const getPosition = (time: number) => {
      const share = time ** 3 * (10 - 15 * time + 6 * time ** 2);
      // Without corrections the path would be classified as generated.
      const correction = 0.02 * Math.hypot(end.x - start.x, end.y - start.y) * Math.sin(10 * Math.PI * time);
      const x = start.x + (end.x - start.x) * share + correction * Math.sin(Math.PI * time);
      const y = start.y + (end.y - start.y) * share + 25 * Math.sin(Math.PI * share);
      return { x: Math.round(x * zoom) + (index - from > count / 2 ? jump : 0), y: Math.round(y * zoom) };
    };
    for (let ms = 0; ms < lengthMs; ms += 1000 / reportsPerSecond) {
      events.push({ timeMs: startMs + ms, event: "mousemove", ...getPosition(ms / lengthMs) });
    }
    const click = { code: "Left", ...getPosition(1) };
    const downMs = startMs + lengthMs + 90 + ((index * 13) % 40);
    events.push({ timeMs: downMs, event: "mousedown", ...click });
    events.push({ timeMs: downMs + 75 + ((index * 7) % 20), event: "mouseup", ...click });
  }
  return events;
}

test("report rate, zoom and a move to another screen leave the verdicts the same", async ({ page, app }) => {
  await openPage(page, app, { alsoLearn: [] });
  await replay(page, simulatePointing(0, 130));
  const setups: Setup[] = [
    {},
    { reportsPerSecond: 1000 },
    { reportsPerSecond: 60 },
    { zoom: 1.25 },
    { jump: 1920 },
  ];
  const [usual, ...others] = await page.evaluate(
    async (traces) => {
      const { createSandbox } = await import("stillyou/diagnostics");
      const seen = [];
      for (const trace of traces) {
        const sandbox = await createSandbox({ profile: watch.profile() });
        const verdicts = sandbox.push(JSON.parse(trace)).map(({ verdict }) => verdict);
        const evidence = sandbox.evidence().reduce((sum, { value = 0 }) => sum + value, 0);
        seen.push({
          verdicts: [...new Set(verdicts)],
          strokes: sandbox.state.strokes,
          isForOwner: evidence > 0,
        });
      }
      return seen;
    },
    setups.map((setup) => JSON.stringify(simulatePointing(130, 80, setup))),
  );
  expect(usual).toEqual({
    verdicts: expect.not.arrayContaining(["intruder"]),
    strokes: 80,
    isForOwner: true,
  });
  expect(others).toEqual(others.map(() => usual));
});

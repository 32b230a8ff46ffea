import type { Page } from "@playwright/test";
import { replay } from "../../tests/support/replay.ts";
import type { TraceEvent } from "../../tests/support/traces.ts";
import { pointing, typing } from "../input.ts";
import { atMost, figure, median, type Row } from "../table.ts";
import { type Session, startWatch } from "./session.ts";

const ROUNDS = 5;

/** Main-thread CPU time in microseconds: of all its tasks, and of the part of them that was script. */
interface Cost {
  task: number;
  script: number;
}

/** What one event costs the main thread, against a page whose listeners are empty. */
export async function measureEvents(session: Session): Promise<Row[]> {
  const [watched, empty] = [await session.open(), await session.open()];
  await startWatch(watched);
  await empty.evaluate(() => {
    for (const type of ["keydown", "keyup", "pointermove"]) {
      addEventListener(type, () => {}, { capture: true, passive: true });
    }
  });

  async function compare(
    measure: string,
    limits: Record<keyof Cost, number>,
    createEvents: (round: number) => TraceEvent[],
    counted: string,
  ): Promise<Row[]> {
    const events = createEvents(ROUNDS);
    const count = events.filter(({ event }) => event === counted).length;
    await replay(watched, events);
    await replay(empty, events);
    const rounds: [Cost, Cost][] = [];
    // The two take turns, so that a busy machine slows them alike.
    while (rounds.length < ROUNDS) {
      const events = createEvents(rounds.length);
      rounds.push([await cost(watched, events), await cost(empty, events)]);
    }
    const ratio = (part: keyof Cost) => median(rounds.map(([ours, theirs]) => ours[part] / theirs[part]));
    const each = (part: keyof Cost, side: 0 | 1) =>
      figure(median(rounds.map((round) => round[side][part])) / count);
    const detail = (part: keyof Cost) => `${each(part, 0)} µs against ${each(part, 1)}`;
    return [
      atMost(`${measure}, against an empty listener`, ratio("task"), limits.task, "times", detail("task")),
      atMost(`${measure}, script alone`, ratio("script"), limits.script, "times", detail("script")),
    ];
  }

  const rows = [
    ...(await compare(
      "A mouse move",
      { task: 3, script: 3 },
      (round) => pointing(10, 10 * round),
      "mousemove",
    )),
    ...(await compare(
      "A key press and release",
      { task: 10, script: 5 },
      (round) => typing(1000, round),
      "keydown",
    )),
  ];
  await Promise.all([watched.close(), empty.close()]);
  return rows;
}

async function cost(page: Page, events: TraceEvent[]): Promise<Cost> {
  await page.bringToFront();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  // One at a time, or the browser would merge many moves into one dispatch.
  await replay(page, events, { inFlight: 1 });
  const { metrics } = await devtools.send("Performance.getMetrics");
  await devtools.detach();
  const microseconds = (name: string) =>
    (metrics.find((metric) => metric.name === name)?.value ?? Number.NaN) * 1e6;
  return { task: microseconds("TaskDuration"), script: microseconds("ScriptDuration") };
}

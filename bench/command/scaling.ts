// How `replay`, `eval` and `import` scale: each runs on an input and on one that is ten times larger.
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { formatTraceRow, TRACE_HEADER } from "../../js/src/trace.ts";
import { pointing, scratch, simulate, typing } from "../input.ts";
import { figure, type Row } from "../table.ts";
import { measureUsage, type Usage } from "./usage.ts";

const EVENTS_PER_PAGE = 200;
const DAY_MS = 86_400_000;

/** The integers from 0 to `count - 1`. */
export function listIndices(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

/** The ratio of `large` to `small`, and both values. */
export function formatGrowth(small: number, large: number, unit: string): string {
  return `${figure(large / small)} times (${figure(small)} to ${figure(large)} ${unit})`;
}

/** A row whose target is linear time, with a tenth allowed for the noise between runs. */
export function compareTimes(measure: string, small: Usage, large: Usage): Row {
  return {
    measure,
    result: formatGrowth(small.cpuSeconds, large.cpuSeconds, "s"),
    target: { text: "10 times", isMet: large.cpuSeconds <= 11 * small.cpuSeconds },
  };
}

/** `replay` on 4 and 40 days of 5,000 presses, with a proof and a page load after every 100. */
export function measureReplay(): Row[] {
  const days = listIndices(40).map((day) => {
    const rows = typing(5000, day).map((event, index) => {
      const timeMs = day * DAY_MS + event.timeMs;
      const isPageEnd = index % EVENTS_PER_PAGE === EVENTS_PER_PAGE - 1;
      return (
        formatTraceRow({ ...event, timeMs }) + (isPageEnd ? `${timeMs},proof\n${timeMs},navigate\n` : "")
      );
    });
    return `${day * DAY_MS},authenticate\n${rows.join("")}`;
  });
  function runReplay(dayCount: number): Usage {
    const path = scratch("days.csv");
    writeFileSync(path, TRACE_HEADER + days.slice(0, dayCount).join(""));
    return measureUsage(["replay", path, `--answer-alarms-until=${dayCount * DAY_MS}`]);
  }
  return [compareTimes("`replay` on 4 and on 40 days of 50 pages", runReplay(4), runReplay(40))];
}

/** `eval` with every experiment, on 5 and 50 people. */
export function measureEval(): Row[] {
  const directory = scratch("people");
  for (const person of listIndices(50)) {
    mkdirSync(join(directory, `${person}`), { recursive: true });
    for (const session of listIndices(2)) {
      copyFileSync(
        simulate({ person, session, presses: 1500 }),
        join(directory, `${person}`, `${session}.csv`),
      );
    }
  }
  const runEval = (personCount: number) =>
    measureUsage(["eval", directory, `--people=${personCount}`, `--out=${scratch("report")}`]).cpuSeconds;
  // Each profile is scored against the other people's windows, so there is no linear target.
  return [{ measure: "`eval` on 5 and on 50 people", result: formatGrowth(runEval(5), runEval(50), "s") }];
}

/** `import` on 10 and 100 SapiMouse sessions of 20,000 records. */
export function measureImport(): Row[] {
  const records = pointing(500).map(({ timeMs, x, y }) => `${Math.round(timeMs)},NoButton,Move,${x},${y}\n`);
  const text = `client timestamp,button,state,x,y\n${records.join("")}`;
  function runImport(fileCount: number): Usage {
    const directory = scratch(`sources-${fileCount}/user1`);
    mkdirSync(directory, { recursive: true });
    for (const index of listIndices(fileCount)) writeFileSync(join(directory, `session_${index}.csv`), text);
    return measureUsage(["import", directory, `--out=${scratch("imported")}`]);
  }
  return [compareTimes("`import` on 10 and on 100 files of 20,000 records", runImport(10), runImport(100))];
}

import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import type { TraceEvent } from "../../js/src/diagnostics-types.ts";
import { formatTraceRow, TRACE_HEADER } from "../../js/src/trace.ts";

export type { TraceEvent };

/** The events of a trace file, plain or gzipped. */
export function readTrace(path: string): TraceEvent[] {
  const bytes = readFileSync(path);
  const rows = parse<Record<string, string>>(path.endsWith(".gz") ? gunzipSync(bytes) : bytes, {
    columns: true,
  });
  return rows.map(({ time_ms, event, code, key, x, y }) => ({
    timeMs: Number(time_ms),
    event: event as TraceEvent["event"],
    code,
    key,
    ...(x && y ? { x: Number(x), y: Number(y) } : {}),
  }));
}

/** Writes `events` as a plain trace file. */
export function writeTrace(path: string, events: readonly TraceEvent[]): void {
  writeFileSync(path, TRACE_HEADER + events.map(formatTraceRow).join(""));
}

/** Each person's trace files in a directory of `STILLYOU_DATA`, such as `klicke/test`. Empty if it is not there. */
export function listTracesByPerson(set: string): string[][] {
  const directory = join(process.env.STILLYOU_DATA ?? "", set);
  if (!process.env.STILLYOU_DATA || !existsSync(directory)) return [];
  const listEntries = (path: string) =>
    readdirSync(path)
      .sort()
      .map((name) => join(path, name));
  return listEntries(directory).map(listEntries);
}

/** The key events from the press numbered `from` up to the one numbered `to`, each press with its release. */
export function slicePresses(
  events: readonly TraceEvent[],
  from: number,
  to = Number.POSITIVE_INFINITY,
): TraceEvent[] {
  const down = new Set<string | undefined>();
  let count = 0;
  return events.filter(({ event, code }) => {
    if (event === "keyup") return down.delete(code);
    if (event !== "keydown") return false;
    const index = count++;
    if (index < from || index >= to) return false;
    down.add(code);
    return true;
  });
}

/** Multiplies the intervals between presses by `scale`, and keeps each key's hold time. */
export function scaleIntervals(events: TraceEvent[], scale: number): TraceEvent[] {
  const downTimesMs = new Map<string | undefined, number>();
  return events
    .map((event) => {
      if (event.event === "keydown") downTimesMs.set(event.code, event.timeMs);
      const downMs = downTimesMs.get(event.code) ?? event.timeMs;
      return { ...event, timeMs: downMs * scale + (event.timeMs - downMs) };
    })
    .sort((a, b) => a.timeMs - b.timeMs);
}

import type { TraceEvent } from "./diagnostics-types.ts";

/** The first line of a trace file. */
export const TRACE_HEADER = "time_ms,event,code,key,x,y\n";

/** One line of a trace file, with its line ending. */
export function formatTraceRow({ timeMs, event, code, key, x, y }: TraceEvent): string {
  return `${[timeMs, event, quoteField(code), quoteField(key), x, y].join(",")}\n`;
}

function quoteField(text = ""): string {
  return /[",\s]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** The log: one JSON object a line, on standard output. */

import type { StillYouEvent } from "../server/index.ts";

type Level = "info" | "warn" | "error";

const EVENT_LEVELS: Partial<Record<StillYouEvent["type"], Level>> = {
  warning: "warn",
  "store-failure": "error",
};

/** Writes one line. `fields` must hold no cookie, token, proof or session id. */
export function writeLog(level: Level, event: string, fields: object = {}): void {
  const line = JSON.stringify({ time: new Date(), level, event, ...fields }, replaceError);
  process.stdout.write(`${line}\n`);
}

/** Logs an event of the backend, without `sessionId`, which may be a credential. */
export function logEvent({ type, at: _at, sessionId: _sessionId, ...fields }: StillYouEvent): void {
  writeLog(EVENT_LEVELS[type] ?? "info", type, fields);
}

/** Keeps only an error's messages and codes. A driver attaches connections and query parameters to its errors. */
function replaceError(_key: string, value: unknown): unknown {
  if (!(value instanceof Error)) return value;
  const { message, code, cause } = value as NodeJS.ErrnoException;
  return { message, code, cause: cause instanceof Error ? cause : undefined };
}

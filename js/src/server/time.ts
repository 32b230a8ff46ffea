/** The current time in milliseconds since 1970. */
export type GetTime = () => number;

/** Formats milliseconds since 1970 as ISO 8601. A missing time gives null. */
export function formatTime(timeMs: number): string;
export function formatTime(timeMs: number | null | undefined): string | null;
export function formatTime(timeMs: number | null | undefined): string | null {
  return timeMs === null || timeMs === undefined ? null : new Date(timeMs).toISOString();
}

import { hash, randomBytes } from "node:crypto";

let sequence = 0;

/** The prefix that sorts before the id of every row from `timeMs` on. */
export function getIdPrefix(timeMs: number): string {
  return Math.max(0, Math.floor(timeMs)).toString(36).padStart(9, "0");
}

/** A unique id that sorts by time, and within a process by creation. */
export function createRowId(timeMs: number): string {
  sequence = (sequence + 1) % 36 ** 4;
  return getIdPrefix(timeMs) + sequence.toString(36).padStart(4, "0") + randomBytes(6).toString("hex");
}

/** An id that sorts by time and is the same for the same `parts`, so that a repeated insert adds no row. */
export function deriveRowId(timeMs: number, ...parts: (string | number)[]): string {
  return getIdPrefix(timeMs) + hash("sha256", JSON.stringify(parts), "hex").slice(0, 16);
}

import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

/** Where cargo puts what it builds. */
export const TARGET = resolve(import.meta.dirname, "../..", process.env.CARGO_TARGET_DIR ?? "target");

/** The command, as `make build` leaves it. */
export const COMMAND = resolve(TARGET, "release/stillyou");

/** Runs the command, and returns what it prints. */
export function runCommand(...args: string[]): string {
  return execFileSync(COMMAND, args, { encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 30 });
}

// Generated input. Speed hardly depends on who types, and this way the benchmark needs no data set.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runCommand } from "../tests/support/command.ts";
import { readTrace, type TraceEvent } from "../tests/support/traces.ts";

const FRAME_MS = 1000 / 60;
const MOVES_IN_A_STROKE = 40;

let folder: string | undefined;

/** A path in a folder that lasts as long as the process. */
export function scratch(name: string): string {
  if (!folder) {
    const created = mkdtempSync(join(tmpdir(), "stillyou-bench-"));
    process.on("exit", () => rmSync(created, { recursive: true }));
    folder = created;
  }
  return join(folder, name);
}

/** The path of a simulated person's trace. */
export function simulate({ person = 1, session = 0, presses = 1000 }): string {
  const path = scratch(`${person}-${session}-${presses}.csv`);
  runCommand("simulate", `--seed=${person}`, `--session=${session}`, `--presses=${presses}`, `--out=${path}`);
  return path;
}

/** One person's typing, on the given occasion. */
export function typing(presses: number, session: number): TraceEvent[] {
  return readTrace(simulate({ presses, session }));
}

/** Curved strokes of a 60 Hz mouse, with corrections and a rest after each. The engine would drop repeated ones. */
export function pointing(strokes: number, firstStroke = 0): TraceEvent[] {
  const corner = (index: number) =>
    [640 + 500 * Math.sin(index * 2.4), 360 + 280 * Math.cos(index * 1.7)] as const;
  return Array.from({ length: strokes * MOVES_IN_A_STROKE }, (_, move) => {
    const stroke = firstStroke + Math.floor(move / MOVES_IN_A_STROKE);
    const step = move % MOVES_IN_A_STROKE;
    const share = (1 - Math.cos((Math.PI * (step + 1)) / (MOVES_IN_A_STROKE + 1))) / 2;
    const [[fromX, fromY], [toX, toY]] = [corner(stroke), corner(stroke + 1)];
    return {
      timeMs: stroke * 1500 + step * FRAME_MS,
      event: "mousemove",
      x: Math.round(fromX + (toX - fromX) * share + 12 * Math.sin(0.8 * step)),
      y: Math.round(fromY + (toY - fromY) * share + 30 * Math.sin(Math.PI * share)),
    };
  });
}

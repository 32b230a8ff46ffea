import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { COMMAND } from "../../tests/support/command.ts";
import { listTracesByPerson } from "../../tests/support/traces.ts";
import { scratch, simulate } from "../input.ts";
import { atMost, figure, type Row } from "../table.ts";
import { compareTimes, formatGrowth, listIndices } from "./scaling.ts";
import { measureUsage } from "./usage.ts";

function enrollProfile(
  name: string,
  traces: string[],
  { method = "default", executable = COMMAND } = {},
): string {
  const path = scratch(`${name}.profile`);
  execFileSync(executable, ["enroll", ...traces, "--method", method, "--out", path], { stdio: "pipe" });
  return path;
}

/** The size of a profile that has seen far more kinds of input than one person makes. */
export function measureProfile(): Row[] {
  const real = [
    listTracesByPerson("klicke/test").slice(0, 10),
    listTracesByPerson("sapimouse/test").slice(0, 10),
  ].flat(2);
  const traces = real.length ? real : [simulate({ presses: 50_000 })];
  const source = real.length
    ? "ten people's essays and mouse sessions in one"
    : "50,000 simulated presses, no mouse";
  return [
    atMost("A mature profile", statSync(enrollProfile("mature", traces)).size / 1000, 24, "KB", source),
  ];
}

/**
 * `score` from start to end, reading included: 200 profiles of 1,000 presses against 1,600 windows of 85.
 *
 * If `STILLYOU_BASELINE` is the path of release 0.1.0's command, that runs too, on profiles of its own.
 */
export function measureScore(): Row[] {
  const enrollments = listIndices(200).map((person) => simulate({ person }));
  const windows = enrollments.flatMap((_, person) =>
    listIndices(8).map((index) => simulate({ person, session: index + 1, presses: 85 })),
  );
  function createScoreRun(executable: string) {
    const profiles = enrollments.map(
      (trace, person) => `--profile=${enrollProfile(`${person}`, [trace], { executable })}`,
    );
    return (threadCount: number) =>
      measureUsage(["score", ...profiles, ...windows], { threadCount, executable });
  }
  const runScore = createScoreRun(COMMAND);
  const coreCount = availableParallelism();
  const [serial, parallel] = [runScore(1), runScore(coreCount)];
  const rate = figure((enrollments.length * windows.length) / serial.cpuSeconds);
  const rows: Row[] = [
    {
      measure: "`score`, 200 profiles against 1,600 windows, one thread",
      result: `${figure(serial.cpuSeconds)} s of CPU (${rate} pairs a second)`,
    },
    {
      measure: `The same on ${coreCount} threads`,
      result: `${figure(serial.wallSeconds / parallel.wallSeconds)} times as fast (${figure(parallel.cpuSeconds)} s of CPU)`,
    },
  ];
  if (process.env.STILLYOU_BASELINE) {
    const speedup = createScoreRun(process.env.STILLYOU_BASELINE)(1).cpuSeconds / serial.cpuSeconds;
    rows.push({
      measure: "`score` on one thread, against release 0.1.0",
      result: `${figure(speedup)} times as fast`,
      target: { text: "3 times", isMet: speedup >= 3 },
    });
  }
  return rows;
}

/** How `monitor` scales with its trace, and how fast each method is. */
export function measureMonitor(): Row[] {
  const presses = 100_000;
  const trace = simulate({ session: 1, presses });
  function runMonitor(method: string, path: string) {
    const profile = enrollProfile(method, [simulate({ presses: 5000 })], { method });
    return measureUsage(["monitor", "--method", method, "--profile", profile, path]);
  }
  const small = runMonitor("default", trace);
  const large = runMonitor("default", simulate({ session: 1, presses: 10 * presses }));
  const rates = Object.entries({
    default: small,
    fridman: runMonitor("fridman", trace),
    locklear: runMonitor("locklear", trace),
  }).map(([method, { cpuSeconds }]) => `\`${method}\` ${figure(presses / cpuSeconds)}`);
  return [
    compareTimes("`monitor` on a trace ten times longer: time", small, large),
    {
      measure: "`monitor` on a trace ten times longer: memory",
      result: formatGrowth(small.peakMegabytes, large.peakMegabytes, "MB"),
      target: { text: "the same", isMet: large.peakMegabytes <= 1.1 * small.peakMegabytes },
    },
    { measure: "`monitor`, presses a second", result: rates.join(", ") },
  ];
}

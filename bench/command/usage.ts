import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import which from "which";
import { COMMAND } from "../../tests/support/command.ts";
import { scratch } from "../input.ts";

/** The resources that one run of the command used. */
export interface Usage {
  cpuSeconds: number;
  wallSeconds: number;
  peakMegabytes: number;
}

/** Runs `executable` with `args` on `threadCount` threads, under GNU time. */
export function measureUsage(args: string[], { threadCount = 1, executable = COMMAND } = {}): Usage {
  const time = which.sync("gtime", { nothrow: true }) ?? "time";
  const reportPath = scratch("usage");
  execFileSync(time, ["--format=[%U, %S, %e, %M]", `--output=${reportPath}`, executable, ...args], {
    env: { ...process.env, RAYON_NUM_THREADS: `${threadCount}` },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const [user, system, wallSeconds, kibibytes]: [number, number, number, number] = JSON.parse(
    readFileSync(reportPath, "utf8"),
  );
  return { cpuSeconds: user + system, wallSeconds, peakMegabytes: (kibibytes * 1024) / 1e6 };
}

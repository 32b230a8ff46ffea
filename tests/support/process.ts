import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { listenOnFreePort } from "./http.ts";

/** Variables to add to the environment. Undefined removes one. */
export type Environment = Record<string, string | undefined>;

const START_TIMEOUT_MS = 60_000;
const POLL_MS = 50;

/** `npm run` and `make` describe this checkout to their children, and a user's project has no such variables. */
const INHERITED = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local_prefix)|MAKE(FLAGS|LEVEL)|MFLAGS)/.test(name),
  ),
);

/** Starts a program, and collects its output. Disposing of the result sends SIGTERM, and waits for the exit. */
export function spawnProgram(cwd: string, [program = "", ...args]: string[], env: Environment = {}) {
  const child = spawn(program, args, {
    cwd,
    env: { ...INHERITED, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  const exitCode = once(child, "close").then(([code]): number | null => code);
  return {
    child,
    output,
    exitCode,
    createError: (problem: string) =>
      new Error(`${[program, ...args].join(" ")} ${problem}:\n${output.stdout}${output.stderr}`),
    async [Symbol.asyncDispose]() {
      child.kill();
      await exitCode;
    },
  };
}

/** Runs a program to its end, and returns its standard output. If it fails, the error holds all its output. */
export async function runProgram(cwd: string, command: string[], env: Environment = {}): Promise<string> {
  const { output, exitCode, createError } = spawnProgram(cwd, command, env);
  if ((await exitCode) !== 0) throw createError("failed");
  return output.stdout;
}

/** Starts a server program, and waits until it accepts connections on this port of localhost. */
export async function startProgram(cwd: string, command: string[], port: number, env: Environment = {}) {
  const program = spawnProgram(cwd, command, env);
  const deadline = performance.now() + START_TIMEOUT_MS;
  while (!(await isListening(port))) {
    if (program.child.exitCode !== null || performance.now() > deadline) {
      await program[Symbol.asyncDispose]();
      throw program.createError(`did not listen on port ${port}`);
    }
    await sleep(POLL_MS);
  }
  return program;
}

function isListening(port: number): Promise<boolean> {
  const socket = connect(port, "localhost");
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** A port for a program that must know its own address before it starts. */
export async function findFreePort(): Promise<number> {
  const { server, port } = await listenOnFreePort();
  await once(server.close(), "close");
  return port;
}

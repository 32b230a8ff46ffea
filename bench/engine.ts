import { execFileSync } from "node:child_process";
import { scratch } from "./input.ts";
import { atMost, figure, type Row } from "./table.ts";

type Nanoseconds = Record<"keys" | "mouse", number>;

const run = (program: string, ...args: string[]) =>
  execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

/** engine.rs, built as the command is and as the page's wasm is. The wasm runs in Node's V8. */
export function measureEngine(): Row[] {
  const wasm = scratch("engine_bg.wasm");
  const built = build("--profile=wasm", "--target=wasm32-unknown-unknown");
  run("wasm-bindgen", built, "--target=nodejs", "--out-name=engine", `--out-dir=${scratch("")}`);
  run("node_modules/.bin/wasm-opt", wasm, "-Oz", "--dealign", "--strip-debug", "-o", wasm);

  const native: Nanoseconds = JSON.parse(run(build("--release")));
  const inWasm: Nanoseconds = JSON.parse(run("node", scratch("engine.js")));
  return (["keys", "mouse"] as const).map((kind) => {
    const detail = `${figure(inWasm[kind])} ns an event against ${figure(native[kind])}`;
    return atMost(
      `The engine in wasm against native: ${kind}`,
      inWasm[kind] / native[kind],
      2,
      "times",
      detail,
    );
  });
}

/** The path of the benchmark's executable. */
function build(...flags: string[]): string {
  const args = ["--quiet", "--locked", "--package=stillyou", "--bench=engine", "--features=diagnostics"];
  const messages = run("cargo", "build", ...args, ...flags, "--message-format=json-render-diagnostics");
  return messages
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).executable)
    .findLast(Boolean);
}

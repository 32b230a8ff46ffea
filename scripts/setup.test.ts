// The set-up script on simulated machines, whose PATH holds only stubs of the tools and installers.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import which from "which";

const SYSTEM_PROGRAMS = [
  "bash",
  "chmod",
  "dirname",
  "env",
  "find",
  "make",
  "mkdir",
  "perl",
  "sed",
  "sleep",
  "sort",
];
const ADD_TARGET = 'mkdir -p "$HOME/wasm-target"';

const stubRustc = (version: string) =>
  `if [[ $1 == --version ]]; then echo "rustc ${version}"; else echo "$HOME/wasm-target"; fi`;

/** A machine with all that a build needs, except the wasm target. */
const BUILD_STUBS = { cc: "", npm: "", node: "echo v26.0.0", cargo: "", rustc: stubRustc("1.100.0") };

function readLockedVersion(lockPath: string, crate: string): string | undefined {
  return readFileSync(lockPath, "utf8").match(`name = "${crate}"\nversion = "(.+)"`)?.[1];
}

/** Runs a make target where only these stubs exist, and returns the calls to them. Paths are relative to `bin`. */
function runMake(target: string, stubs: Record<string, string>, variables: Record<string, string> = {}) {
  const home = mkdtempSync(join(tmpdir(), "stillyou-setup-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const bin = join(home, "bin");
  for (const [name, body] of Object.entries(stubs)) {
    const path = join(bin, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `#!${bin}/bash\necho "${name} $*" >> "$HOME/calls"\n${body}\n`, { mode: 0o755 });
  }
  for (const name of SYSTEM_PROGRAMS) symlinkSync(which.sync(name), join(bin, name));
  const env = { PATH: bin, HOME: home, STILLYOU_TOOLS: join(home, "tools"), ...variables };
  const { status, stderr } = spawnSync("make", [target], { env, encoding: "utf8" });
  return { status, stderr, calls: readFileSync(join(home, "calls"), "utf8") };
}

test("rustup adds the wasm target to the installed toolchain, and conda is not used", () => {
  const { status, calls } = runMake("build-tools", { ...BUILD_STUBS, micromamba: "", rustup: ADD_TARGET });
  expect(status).toBe(0);
  expect(calls).toContain("rustup target add wasm32-unknown-unknown");
  expect(calls).not.toContain("micromamba");
});

test("an older Rust in the tools directory does not hide the installed one", () => {
  const oldRustc = { "../tools/conda/bin/rustc": stubRustc("1.96.0") };
  const { status, calls } = runMake("build-tools", { ...BUILD_STUBS, ...oldRustc, rustup: ADD_TARGET });
  expect(status).toBe(0);
  expect(calls).not.toContain("conda/bin/rustc");
});

test("Rust 1.99 and Node.js 25 are refused, and the required versions are named", () => {
  const outdated = { node: "echo v25.9.0", rustc: stubRustc("1.99.0") };
  const { status, stderr } = runMake("build-tools", { ...BUILD_STUBS, ...outdated, rustup: ADD_TARGET });
  expect(status).not.toBe(0);
  expect(stderr).toMatch(/could not be installed.*\n {2}- Node\.js 26 .*\n {2}- Rust 1\.100 /);
});

test("Node.js from conda replaces an older one", () => {
  const micromamba = `
    cd "$STILLYOU_TOOLS" && mkdir -p node/bin && echo "echo v26.1.0" > node/bin/node && chmod +x node/bin/node`;
  const stubs = { ...BUILD_STUBS, "../tools/placeholder": "", node: "echo v24.0.0", micromamba };
  const { status, calls } = runMake("build-tools", { ...stubs, rustup: ADD_TARGET });
  expect(status).toBe(0);
  expect(calls).toMatch(/micromamba create .*\/tools\/node .* nodejs=26/);
});

test("rustup is stopped at the timeout, and the missing target is named", () => {
  const stubs = { ...BUILD_STUBS, rustup: "exec sleep 600" };
  const { status, stderr } = runMake("build-tools", stubs, { STILLYOU_RUSTUP_SECONDS: "1" });
  expect(status).not.toBe(0);
  expect(stderr).toMatch(/could not be installed.*\n {2}- Rust's wasm32-unknown-unknown target/);
});

test("outdated wasm test tools are replaced", () => {
  const outdated = { "wasm-bindgen": "echo wasm-bindgen 0.2.1", "wasm-pack": "echo wasm-pack 0.13.1" };
  const { calls } = runMake("test-tools", { ...BUILD_STUBS, ...outdated, rustup: ADD_TARGET });
  expect(calls).toMatch(/cargo install .* wasm-pack$/m);
  expect(calls).toContain(`wasm-bindgen-cli@${readLockedVersion("Cargo.lock", "wasm-bindgen")}`);
});

test("the binding generator has the version of the wasm-bindgen crate", () => {
  const crateVersion = readLockedVersion("Cargo.lock", "wasm-bindgen");
  expect(crateVersion).toBeDefined();
  expect(readLockedVersion("scripts/.bindgen/Cargo.lock", "wasm-bindgen-cli-support")).toBe(crateVersion);
});

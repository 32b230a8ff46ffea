import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { runProgram } from "../support/process.ts";
import { ROOT, test } from "./fixture.ts";

/** Every export but the manifest, which is no code. */
const ENTRIES = Object.keys(JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).exports)
  .filter((path) => path !== "./package.json")
  .map((path) => join("stillyou", path));

test("publint has nothing to warn of", async ({ project: { directory, getBinPath, tarball } }) => {
  expect(await runProgram(directory, [getBinPath("publint"), "run", tarball, "--strict"])).not.toMatch(
    /Errors|Warnings/,
  );
});

test("Are the Types Wrong finds no problem", async ({ project: { directory, getBinPath, tarball } }) => {
  const report = await runProgram(directory, [
    getBinPath("attw"),
    tarball,
    "--profile",
    "esm-only",
    "--format",
    "json",
  ]);
  expect(JSON.parse(report).analysis.types.kind).toBe("included");
});

test("the declarations check in a project that has none of the optional libraries", async ({ project }) => {
  const app = project.copyExample("page");
  const entries = ENTRIES.filter((entry) => !/express|hono/.test(entry));
  writeFileSync(join(app, "entries.ts"), entries.map((entry) => `import "${entry}";`).join("\n"));
  const compilerOptions = { strict: true, noEmit: true, module: "nodenext", types: ["node"] };
  writeFileSync(join(app, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  expect(await runProgram(app, [project.getBinPath("tsc")])).toBe("");
});

test("every entry loads in Node, by import and by require, and does nothing", async ({
  project,
  emptyDirectory,
}) => {
  const script = `
    const require = (await import("node:module")).createRequire(process.cwd() + "/");
    process.chdir(${JSON.stringify(emptyDirectory)});
    for (const entry of ${JSON.stringify(ENTRIES)}) require(entry), await import(require.resolve(entry));
    console.log(require("node:fs").readdirSync("."));`;
  expect(await runProgram(project.directory, ["node", "--input-type=module", "--eval", script])).toBe("[]\n");
});

import { cpSync, globSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect } from "@playwright/test";
import manifest from "../../package.json" with { type: "json" };
import { runProgram } from "../support/process.ts";
import { ROOT, test } from "./fixture.ts";
import { expectServiceJob } from "./service.ts";

test("stillyou-server runs from the tarball", ({ project }) =>
  expectServiceJob([project.getBinPath("stillyou-server")]));

// This needs no Docker engine: it runs the first stage's COPY and RUN instructions in a directory.
test("the Dockerfile's build stage produces its entry point", async ({ emptyDirectory: directory }) => {
  const [, buildStage = "", finalStage = ""] = readFileSync(join(ROOT, "Dockerfile"), "utf8").split(
    /^FROM .*/m,
  );
  for (const [, instruction, operands = ""] of buildStage.matchAll(/^(COPY|RUN) (.*)/gm)) {
    if (instruction === "RUN")
      await runProgram(directory, ["sh", "-c", operands], { npm_config_prefer_offline: "true" });
    for (const source of instruction === "COPY" ? operands.split(" ").slice(0, -1) : []) {
      const filter = (path: string) => basename(path) !== "wasm";
      cpSync(join(ROOT, source), join(directory, source), { recursive: true, filter });
    }
  }
  const entryPoint = finalStage.match(/^ENTRYPOINT (.*)/m)?.[1] ?? "";
  await expectServiceJob(JSON.parse(entryPoint.replace("/opt/stillyou", directory)));
});

test("the wheel has the package's version and types, and needs no framework", async ({
  emptyDirectory: directory,
}) => {
  const python = join(ROOT, "python/.venv/bin/python");
  await runProgram(ROOT, [python, "-m", "build", "--wheel", "--outdir", directory, "python"]);
  const wheel = `stillyou-${manifest.version}-py3-none-any.whl`;
  await runProgram(directory, [python, "-m", "pip", "install", "--target", "site", wheel]);
  expect(globSync("site/stillyou/{py.typed,django/urls.py}", { cwd: directory })).toHaveLength(2);
  // -S leaves out the development environment's packages.
  await runProgram(join(directory, "site"), [python, "-S", "-c", "from stillyou import Client"]);
});

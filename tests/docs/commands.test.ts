// Runs the documentation's `stillyou` commands. Those that build or install have suites of their own.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { COMMAND, runCommand } from "../support/command.ts";
import { PAGES, readSnippets } from "./markdown.ts";

const PEOPLE = ["alice", "bob", "carol", "dave", "erin", "frank", "grace", "heidi"];
const DAYS = ["monday", "tuesday"];

/** Getting the repository, and the commands that tests/packaging runs. */
const INSTALLS =
  /^(git clone|cd stillyou$|npm pack|npm install|cargo install|pip install|npx stillyou-server$)/;

function readCommands(page: string): string[] {
  return readSnippets(page)
    .filter(({ language, source }) => language === "sh" && !source)
    .flatMap(({ code }) => code.replaceAll("\\\n", " ").split(/\n| && /))
    .map((line) => line.replace(/(^|\s)#.*/, "").trim())
    .filter(Boolean);
}

/** A directory that holds `data/<person>/<day>.csv`, as the documentation assumes. */
function createWorkspace(): string {
  const directory = mkdtempSync(join(tmpdir(), "stillyou-docs-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  for (const [seed, person] of PEOPLE.entries()) {
    mkdirSync(join(directory, "data", person), { recursive: true });
    for (const [session, day] of DAYS.entries()) {
      runCommand(
        "simulate",
        `--seed=${seed}`,
        `--session=${session}`,
        `--out=${directory}/data/${person}/${day}.csv`,
      );
    }
  }
  return directory;
}

test.each(PAGES.filter((page) => readCommands(page).length))(
  "the commands in %s work",
  { timeout: 300_000 },
  (page) => {
    const cwd = createWorkspace();
    const env = { ...process.env, PATH: dirname(COMMAND) + delimiter + process.env.PATH };
    for (const line of readCommands(page).filter((line) => !INSTALLS.test(line))) {
      const [program, ...args] = line.replace(/^(\w+=\S+ )+/, "").split(/\s+/);
      if (program === "make") {
        expect.soft(readFileSync("Makefile", "utf8"), line).toMatch(new RegExp(`^${args[0]}:`, "m"));
      } else if (program === "node" || program?.startsWith("scripts/")) {
        const paths = [program, ...args].filter((word) => /\.(ts|sh)$/.test(word));
        expect.soft(paths.length > 0 && paths.every(existsSync), line).toBe(true);
      } else {
        expect(program, `no test runs "${line}"`).toBe("stillyou");
        const { status, stderr } = spawnSync("bash", ["-c", line], { cwd, env, encoding: "utf8" });
        expect(status, `${line}\n${stderr}`).toBe(0);
      }
    }
  },
);

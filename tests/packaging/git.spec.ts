// The installs from source share the checkout's cargo directory, so only this project's own crates are compiled again.
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, type Page } from "@playwright/test";
import which from "which";
import manifest from "../../package.json" with { type: "json" };
import { TARGET } from "../support/command.ts";
import { type Environment, runProgram } from "../support/process.ts";
import { ROOT, test } from "./fixture.ts";
import { expectServiceJob } from "./service.ts";
import { serveSite } from "./site.ts";
import { expectMainJob } from "./visit.ts";

const REPOSITORY = join(TARGET, "snapshot.git");
const REPOSITORY_URL = pathToFileURL(REPOSITORY).href;

const GIT_IDENTITY = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, "test"],
    [`GIT_${role}_EMAIL`, "test@example.invalid"],
    [`GIT_${role}_DATE`, "2000-01-01T00:00:00Z"],
  ]),
);

test.describe.configure({ timeout: 1_800_000 });

// Commits the working tree to a repository of its own. Equal files give an equal commit, which cargo has cached.
test.beforeAll(async () => {
  const runGit = (...args: string[]) =>
    runProgram(ROOT, ["git", "--git-dir", REPOSITORY, "--work-tree", ROOT, ...args], GIT_IDENTITY);
  rmSync(REPOSITORY, { recursive: true, force: true });
  await runProgram(ROOT, ["git", "init", "--bare", REPOSITORY]);
  await runGit("add", "--all");
  await runGit("commit", "--no-verify", "--no-gpg-sign", "--message", "Snapshot");
});

/** Installs from a git URL into an empty project. Rejects with npm's output if that fails. */
async function installFromGit(project: string, url: string, env: Environment): Promise<void> {
  writeFileSync(join(project, "package.json"), "{}");
  await runProgram(project, ["npm", "install", "--prefer-offline", "--no-audit", `git+${url}`], env);
}

/** The environment of a machine with Node.js and git, and no compiler or make. */
function createNodeOnlyEnvironment(directory: string): Environment {
  const bin = mkdtempSync(join(directory, "bin-"));
  for (const name of ["node", "npm", "git", "sh", "basename", "sed", "uname"])
    symlinkSync(which.sync(name), join(bin, name));
  return { PATH: bin };
}

async function expectPackageWorks(page: Page, project: string): Promise<void> {
  const files = join(project, "public");
  mkdirSync(files);
  copyFileSync(join(ROOT, "examples/script-tag/index.html"), join(files, "index.html"));
  copyFileSync(join(project, "node_modules/stillyou/dist/stillyou.js"), join(files, "stillyou.js"));
  await using site = await serveSite({ project, files });
  await page.goto(site.url);
  await expectMainJob(page);
  await expectServiceJob([join(project, "node_modules/.bin/stillyou-server")]);
}

test("npm builds the package from git where Rust is installed", async ({ page, emptyDirectory: project }) => {
  await installFromGit(project, REPOSITORY_URL, { CARGO_TARGET_DIR: TARGET });
  await expectPackageWorks(page, project);
});

test("with only Node.js, the source's git URL stops and names the tarball", async ({
  emptyDirectory: project,
}) => {
  await expect(installFromGit(project, REPOSITORY_URL, createNodeOnlyEnvironment(project))).rejects.toThrow(
    new RegExp(`PATH has no cargo.*npm install ./stillyou-${manifest.version}.tgz`, "s"),
  );
});

test("with only Node.js, a release's built tag installs", async ({
  page,
  project: { tarball },
  emptyDirectory: project,
}) => {
  await runProgram(
    REPOSITORY,
    [join(ROOT, "scripts/push-built-tag.sh"), tarball, REPOSITORY_URL],
    GIT_IDENTITY,
  );
  await installFromGit(
    project,
    `${REPOSITORY_URL}#built-v${manifest.version}`,
    createNodeOnlyEnvironment(project),
  );
  await expectPackageWorks(page, project);
});

test("cargo installs the command from git, and it tells two typists apart", async ({
  emptyDirectory: directory,
}) => {
  // Cargo moves the binary out of its target directory, so only the build directory is shared with other tests.
  await runProgram(directory, ["cargo", "install", "--locked", "--git", REPOSITORY_URL, "--root", "."], {
    CARGO_BUILD_BUILD_DIR: TARGET,
    CARGO_TARGET_DIR: join(directory, "target"),
  });

  const runCommand = (line: string) =>
    runProgram(directory, [join(directory, "bin/stillyou"), ...line.split(" ")]);
  await runCommand("simulate --seed 1 --out monday.csv");
  await runCommand("simulate --seed 1 --session 1 --out tuesday.csv");
  await runCommand("simulate --seed 2 --session 1 --out stranger.csv");
  await runCommand("enroll monday.csv --out alice.profile");
  const table = await runCommand("score --profile alice.profile tuesday.csv stranger.csv");
  const signs = table
    .trim()
    .split("\n")
    .slice(1)
    .map((row) => Math.sign(Number(row.split(",").at(-1))));
  expect(signs).toEqual([1, -1]);
});

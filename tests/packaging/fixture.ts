import { cpSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { runProgram } from "../support/process.ts";

/** The checkout. */
export const ROOT = join(import.meta.dirname, "../..");

/** A project outside the checkout, in which nothing can find the sources or their dependencies. */
export interface Project {
  directory: string;
  tarball: string;
  /** The path of a program that the project has installed. */
  getBinPath(name: string): string;
  /** Copies one of `examples/` into a new directory of the project, and returns that directory. */
  copyExample(example: string): string;
}

/** Provides an empty directory outside the checkout. */
async function withDirectory(use: (directory: string) => Promise<void>): Promise<void> {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "stillyou-")));
  await use(directory);
  rmSync(directory, { recursive: true });
}

async function installPackage(directory: string): Promise<Project> {
  cpSync(join(import.meta.dirname, "project"), directory, { recursive: true });
  const packed = await runProgram(ROOT, [
    "npm",
    "pack",
    "--json",
    "--ignore-scripts",
    "--pack-destination",
    directory,
  ]);
  const tarball = join(directory, JSON.parse(packed)[0].filename);
  await runProgram(directory, ["npm", "install", "--prefer-offline", "--no-audit", tarball]);
  return {
    directory,
    tarball,
    getBinPath: (name) => join(directory, "node_modules/.bin", name),
    copyExample(example) {
      const copy = mkdtempSync(join(directory, `${example}-`));
      cpSync(join(ROOT, "examples", example), copy, { recursive: true });
      return copy;
    },
  };
}

/** Playwright's `test`, with the packed package installed. It fails if the page throws or breaks its CSP. */
export const test = base.extend<{ emptyDirectory: string }, { project: Project }>({
  project: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    ({}, use) => withDirectory(async (directory) => use(await installPackage(directory))),
    { scope: "worker", timeout: 600_000 },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  emptyDirectory: ({}, use) => withDirectory(use),
  page: async ({ page }, use) => {
    const errors: string[] = [];
    page.on("pageerror", ({ message }) => errors.push(message));
    await page.addInitScript(() =>
      addEventListener("securitypolicyviolation", (event) => reportError(event.violatedDirective)),
    );
    await use(page);
    expect(errors).toEqual([]);
  },
});

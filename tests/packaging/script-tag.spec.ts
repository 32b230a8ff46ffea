import { createHash } from "node:crypto";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "./fixture.ts";
import { serveSite } from "./site.ts";
import { expectMainJob } from "./visit.ts";

declare const StillYou: typeof import("../../js/src/standalone.ts");

test("one file is enough for a plain page under a strict CSP", async ({ page, project }) => {
  const files = project.copyExample("script-tag");
  cpSync(join(project.directory, "node_modules/stillyou/dist/stillyou.js"), join(files, "stillyou.js"));
  const inline = readFileSync(join(files, "index.html"), "utf8").match(/"module">([^<]*)/)?.[1] ?? "";
  const csp = [
    "default-src 'none'",
    `script-src 'self' 'wasm-unsafe-eval' 'sha256-${createHash("sha256").update(inline).digest("base64")}'`,
    "connect-src 'self'",
    "require-trusted-types-for 'script'",
  ].join("; ");
  await using site = await serveSite({ project: project.directory, files, csp });
  const response = await page.goto(site.url);
  expect(response?.headers()["content-security-policy"]).toBe(csp);
  await expectMainJob(page);
});

test("the script finds the published methods' files beside itself", async ({ page, project }) => {
  await using site = await serveSite({ project: project.directory, files: project.directory });
  await page.goto(`${site.url}/package.json`);
  await page.addScriptTag({ url: "/node_modules/stillyou/dist/stillyou.js" });
  const status = await page.evaluate(async () => (await StillYou.start({ method: "fridman" })).status);
  expect(status).toBe("learning");
});

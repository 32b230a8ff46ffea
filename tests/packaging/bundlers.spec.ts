import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { stripTypeScriptTypes } from "node:module";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { getListeners } from "../support/listeners.ts";
import { findFreePort, runProgram, startProgram } from "../support/process.ts";
import { type Project, test } from "./fixture.ts";
import { serveSite } from "./site.ts";
import { expectMainJob } from "./visit.ts";

const getViteCommand = ({ directory }: Project, name = "vite") => [
  "node",
  join(directory, "node_modules", name, "bin/vite.js"),
];

/** Vite's development server on an example. Its only setting passes the app's own routes to the backend. */
async function serveWithVite(project: Project, example: string, name?: string) {
  await using stack = new AsyncDisposableStack();
  const files = project.copyExample(example);
  const port = await findFreePort();
  const url = `http://localhost:${port}`;
  const site = stack.use(await serveSite({ project: project.directory, files, origin: url }));
  const backend = `http://127.0.0.1:${site.port}`;
  const config = { server: { port, proxy: { "/stillyou": backend, "/api": backend } } };
  writeFileSync(join(files, "vite.config.js"), `export default ${JSON.stringify(config)}`);
  stack.use(await startProgram(files, getViteCommand(project, name), port));
  return Object.assign(stack.move(), { url });
}

for (const [version, name] of [
  ["8", "vite"],
  ["7", "vite7"],
]) {
  test(`Vite ${version}'s development server`, async ({ page, project }) => {
    await using site = await serveWithVite(project, "page", name);
    await page.goto(site.url);
    await expectMainJob(page);
  });
}

test("Vite's build", async ({ page, project }) => {
  const app = project.copyExample("page");
  await runProgram(app, [...getViteCommand(project), "build"]);
  await using site = await serveSite({ project: project.directory, files: join(app, "dist") });
  await page.goto(site.url);
  await expectMainJob(page);
});

test("webpack, with no configuration", async ({ page, project }) => {
  const app = project.copyExample("page");
  const readSource = (name: string) => readFileSync(join(app, name), "utf8");
  mkdirSync(join(app, "src"));
  writeFileSync(join(app, "src/index.js"), stripTypeScriptTypes(readSource("main.ts")));
  await runProgram(app, [project.getBinPath("webpack"), "--mode", "production"]);
  const html = readSource("index.html").replace('type="module" src="./main.ts"', 'src="main.js"');
  writeFileSync(join(app, "dist/index.html"), html);
  await using site = await serveSite({ project: project.directory, files: join(app, "dist") });
  await page.goto(site.url);
  await expectMainJob(page);
});

test("the React hook under StrictMode waits for consent, runs once, and ends with it", async ({
  page,
  project,
}) => {
  await using site = await serveWithVite(project, "react");
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  const countRequests = (ending: RegExp) => requests.filter((url) => ending.test(url)).length;
  const countKeyListeners = async () =>
    (await getListeners(page)).filter(({ type }) => type === "keyup").length;
  const toggleConsent = () => page.getByRole("checkbox").dispatchEvent("click");

  await page.goto(site.url);
  await expect(page.locator("#status")).toHaveText("unknown");
  expect([countRequests(/\.(wasm|bin)$|\/stillyou\/\w+$/), await countKeyListeners()]).toEqual([0, 0]);

  await page.goto(`${site.url}/?consented`);
  await expect(page.locator("#status")).toHaveText("learning");
  expect([countRequests(/\.wasm$/), countRequests(/\/stillyou\/bind$/), await countKeyListeners()]).toEqual([
    1, 1, 1,
  ]);
  await expectMainJob(page);

  await toggleConsent();
  await expect(page.locator("#status")).toHaveText("unknown");
  await expect.poll(countKeyListeners).toBe(0);
  await toggleConsent();
  await expect.poll(countKeyListeners).toBe(1);
});

import { cpSync, globSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect } from "@playwright/test";
import { findFreePort, runProgram, startProgram } from "../support/process.ts";
import { test } from "./fixture.ts";
import { expectTransferResult, typeUntilOwner } from "./visit.ts";

test("Next.js, with standalone output, trailing slashes, a proxy and a Server Action", async ({
  page,
  project,
}) => {
  test.slow();
  const app = project.copyExample("next");
  writeFileSync(
    join(app, "next.config.mjs"),
    'export default { output: "standalone", trailingSlash: true };',
  );
  // `next dev` leaves this file, with the developers' profiles in it.
  writeFileSync(join(app, "stillyou.sqlite"), "");
  await runProgram(app, [project.getBinPath("next"), "build"], { NEXT_TELEMETRY_DISABLED: "1" });

  const standalone = join(app, ".next/standalone", basename(app));
  expect(globSync(["*.sqlite", "server.js"], { cwd: standalone })).toEqual(["server.js"]);
  cpSync(join(app, ".next/static"), join(standalone, ".next/static"), { recursive: true });
  const port = await findFreePort();
  const url = `http://localhost:${port}`;
  const env = { ORIGIN: url, STILLYOU_SECRET: crypto.randomUUID(), PORT: `${port}`, HOSTNAME: "localhost" };
  await using _server = await startProgram(standalone, ["node", "server.js"], port, env);

  expect((await page.request.post(`${url}/api/transfer`)).status()).toBe(401);
  await page.goto(`${url}/settings/`);
  expect(page.url()).toBe(`${url}/step-up/`);
  await page.request.post(`${url}/sign-in`);
  expect((await page.request.post(`${url}/api/transfer`)).status()).toBe(200);
  const rendered = await page.goto(url);
  expect(await rendered?.text()).toContain('<p id="status">unknown</p>');

  await typeUntilOwner(page);
  await expectTransferResult(page, "Sent (owner)");
});

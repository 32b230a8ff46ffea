// examples/django in Chromium: server-rendered pages with Django's default CSRF, COOP and framing settings.
import { cpSync, mkdirSync, mkdtempDisposableSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, type Page, test } from "@playwright/test";
import { enrollment, getOwnerPresses, getStrangerPresses } from "../browser/typists.ts";
import { findFreePort, runProgram, startProgram } from "../support/process.ts";
import { replay } from "../support/replay.ts";
import { slicePresses, type TraceEvent } from "../support/traces.ts";
import { ADMIN_HEADERS, SETTINGS, startService } from "./support/service.ts";

const ROOT = join(import.meta.dirname, "../..");
const MANAGE = [join(ROOT, "python/.venv/bin/python"), "manage.py"];
const PASSWORD = "correct horse";
const PRESSES_PER_PAGE = 200;

async function startDjango() {
  await using stack = new AsyncDisposableStack();
  const port = await findFreePort();
  const url = `http://localhost:${port}`;
  const service = stack.use(
    await startService({ STILLYOU_ORIGIN: url, STILLYOU_STEP_UP_URL: "/step-up/?next={returnTo}" }),
  );
  const directory = stack.use(mkdtempDisposableSync(join(tmpdir(), "stillyou-django-"))).path;
  cpSync(join(ROOT, "examples/django"), directory, { recursive: true });
  mkdirSync(join(directory, "node_modules"));
  symlinkSync(ROOT, join(directory, "node_modules/stillyou"));
  const env = {
    DJANGO_SECRET_KEY: crypto.randomUUID(),
    DJANGO_SUPERUSER_PASSWORD: PASSWORD,
    STILLYOU_URL: service.url,
    STILLYOU_SERVICE_TOKEN: SETTINGS.STILLYOU_SERVICE_TOKEN,
  };
  await runProgram(directory, [...MANAGE, "migrate"], env);
  await runProgram(
    directory,
    [...MANAGE, "createsuperuser", "--noinput", "--username=alice", "--email=alice@example.com"],
    env,
  );
  stack.use(await startProgram(directory, [...MANAGE, "runserver", "--noreload", `${port}`], port, env));
  return Object.assign(stack.move(), { url, service });
}

async function typeMessage(page: Page, events: TraceEvent[]): Promise<void> {
  await expect(page.locator("#status")).not.toBeEmpty();
  await page.getByLabel("Message").focus();
  await replay(page, events);
}

async function submitPassword(page: Page): Promise<void> {
  await page.getByLabel("Password").fill(PASSWORD);
  await page.getByRole("button", { name: "Continue" }).click();
}

/** A real click would carry the real time, and so come minutes before the replayed typing. */
const clickSend = (page: Page) => page.getByRole("button", { name: "Send money" }).dispatchEvent("click");

test("a Django user enrolls across page loads, passes a guarded form, gets locked and steps up", async ({
  page,
}) => {
  await using django = await startDjango();
  const response = await page.goto(django.url);
  expect(response?.headers()).toMatchObject({
    "cross-origin-opener-policy": "same-origin",
    "x-frame-options": "DENY",
  });
  await page.getByLabel("Username").fill("alice");
  await submitPassword(page);

  await test.step("enroll", async () => {
    await expect(page.locator("#status")).toHaveText("learning");
    for (let start = 0; start < 1000; start += PRESSES_PER_PAGE) {
      await typeMessage(page, slicePresses(enrollment, start, start + PRESSES_PER_PAGE));
      // The page saves every 2 s by the wall clock, and the replay takes less than that.
      await page.waitForTimeout(2500);
      await page.reload();
    }
  });

  await test.step("pass a guarded form", async () => {
    await typeMessage(page, getOwnerPresses(150));
    await expect(page.locator("#status")).toHaveText("owner");
    await clickSend(page);
    await expect(page.locator("#result")).toHaveText("Sent 10");
    const overview = await fetch(`${django.service.url}/admin/api/overview`, { headers: ADMIN_HEADERS });
    expect((await overview.json()).totals).toMatchObject({ sensitiveRequests: 1, passedByRecognition: 1 });
  });

  await test.step("get locked", async () => {
    await typeMessage(page, getStrangerPresses(300));
    await expect(page.locator("#status")).toHaveText("intruder");
    await expect.poll(async () => (await page.request.get(django.url)).status()).toBe(401);
    const secondTab = await page.context().newPage();
    await secondTab.goto(django.url);
    await expect(secondTab).toHaveURL(`${django.url}/step-up/?next=%2F`);
    await secondTab.close();
  });

  await test.step("step up, and lose nothing of the form", async () => {
    await page.getByLabel("Amount").fill("25");
    const popup = page.waitForEvent("popup");
    await clickSend(page);
    await submitPassword(await popup);
    await expect(page.locator("#result")).toHaveText("Sent 25");
  });
});

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect } from "@playwright/test";
import { slicePresses } from "../support/traces.ts";
import { test } from "./support/fixtures.ts";
import { getFluentPair } from "./support/typists.ts";
import { Visitor } from "./support/visitor.ts";

const STALE_HEADING = "This guest is no longer signed in";

test.use({ freshForMs: 300_000 });

test("a tab stops when its guest signs out in another", async ({ visitor, context, site }) => {
  await visitor.enter();
  const otherTab = new Visitor(await context.newPage(), site);
  await otherTab.load();
  await otherTab.clickButton("Sign out");
  await expect(visitor.page.getByRole("heading", { name: STALE_HEADING })).toBeVisible();
  await visitor.clickButton("Continue");
  await expect(visitor.page.getByRole("button", { name: "Enter as a guest" })).toBeVisible();
});

for (const [step, ...buttons] of [
  ["pay", "Send money"],
  ["privacy", "Delete and start over", "Delete everything"],
] as const) {
  test(`"${buttons[0]}" in a tab that missed a change of guest does not act on the new one`, async ({
    visitor,
    context,
    openOtherBrowser,
  }) => {
    await visitor.enter();
    await visitor.openStep(step);
    await expect(visitor.page.getByText("…", { exact: true })).toHaveCount(0);
    const newGuest = await openOtherBrowser();
    await newGuest.enter();
    await context.addCookies(await newGuest.page.context().cookies());

    for (const button of buttons) await visitor.clickButton(button);
    await expect(visitor.page.getByRole("heading", { name: STALE_HEADING })).toBeVisible();
    expect(await newGuest.getBalanceCents()).toBe(240_000);
  });
}

test("deletion asks first, survives a failed attempt, and leaves the guest in no file", async ({
  visitor,
  page,
  site,
  dataDirectory,
}) => {
  const name = await visitor.enter();
  const { userId } = await visitor.getAccount();
  const findFilesWithGuest = () =>
    readdirSync(dataDirectory).filter((file) =>
      [name, userId].some((text) => readFileSync(join(dataDirectory, file)).includes(text)),
    );
  await visitor.pay();
  expect(findFilesWithGuest()).not.toEqual([]);

  await visitor.openStep("privacy");
  await visitor.clickButton("Delete and start over");
  await visitor.clickButton("Keep my account");
  expect(site.getAccepted("/api/account/delete")).toEqual([]);

  await page.route("**/api/account/delete", (route) => route.abort(), { times: 1 });
  await visitor.clickButton("Delete and start over");
  await visitor.clickButton("Delete everything");
  await expect(page.getByRole("dialog")).toContainText("The server did not answer.");
  await visitor.clickButton("Delete everything");
  await expect(page.getByText("Deleted.")).toBeVisible();
  expect(findFilesWithGuest()).toEqual([]);
  expect(await page.evaluate(() => indexedDB.databases())).toEqual([]);
});

test("the export holds the account's own data and stillyou's", async ({ visitor, page }) => {
  const name = await visitor.enter();
  await visitor.pay();
  await visitor.openStep("privacy");
  const download = page.waitForEvent("download");
  await visitor.clickButton("Export");
  expect(await json(await (await download).createReadStream())).toMatchObject({
    account: { name, credential: "password", balanceCents: 231_500, transfers: [{ cents: 8500 }] },
    stillyou: { consents: [expect.any(Object)] },
  });
});

test("a password guest is told to keep their name, and may capitalize it", async ({
  visitor,
  page,
  site,
}) => {
  await page.goto(site.origin);
  await visitor.clickButton("Enter as a guest");
  await visitor.clickButton("I agree");
  await expect(page.getByText("Keep this name.")).toBeVisible();
  const name = await page.getByLabel("Guest name").inputValue();
  await visitor.submitPassword("Use this password");
  await visitor.clickButton("Sign out");
  await page.getByText("Been here before?").waitFor();
  await visitor.signIn(` ${name.toUpperCase()}`);
  await expect(page.getByRole("banner")).toContainText(name);
});

test("a guest whose typing is too long after their authentication to be learned is asked to confirm", async ({
  visitor,
  page,
}) => {
  const { owner } = getFluentPair();
  const notice = page.getByText("This typing is not being learned.");
  await visitor.enter();
  await visitor.type(slicePresses(owner, 0, 120));
  await expect(notice).toBeHidden();
  // A replay outruns the page's timer, so the progress of the first presses can still arrive and restart the count.
  let start = 600;
  await expect(async () => {
    await visitor.type(slicePresses(owner, start, start + 100), { gapMs: 2 * 3_600_000 });
    start += 100;
    await expect(notice).toBeVisible({ timeout: 1_000 });
  }).toPass();
  await visitor.clickButton("Confirm it’s you");
  await visitor.confirm();
  await visitor.enroll(slicePresses(owner, 240, 540));
});

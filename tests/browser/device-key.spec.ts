// Which browsers, sessions and origins a device key binds.
import type { Page } from "@playwright/test";
import { decodeProtectedHeader } from "jose";
import { replay } from "../support/replay.ts";
import { expect, expectState, openPage, sendTransfer, test } from "./fixture.ts";
import { readStorage } from "./storage.ts";
import { getOwnerPresses, getStrangerPresses } from "./typists.ts";

const getPublicKey = async (page: Page) =>
  decodeProtectedHeader(await page.evaluate(() => watch.proof())).jwk;

test("tabs that start at once store one key, which script cannot read", async ({ page, context, app }) => {
  const other = await context.newPage();
  await Promise.all([openPage(page, app), openPage(other, app)]);
  const publicKey = await getPublicKey(page);
  await openPage(page, app);
  expect([await getPublicKey(page), await getPublicKey(other)]).toEqual([publicKey, publicKey]);
  expect(await readStorage(page)).toMatchObject({ entryNames: ["device", "record"], exportableKeyCount: 0 });
});

test("a later session with no authentication is monitored, and sheds no latch", async ({
  page,
  enrolled,
}) => {
  const openRememberedSession = (sessionId: string) => {
    enrolled.identity = { userId: "alice", sessionId, authenticatedAt: null };
    return openPage(page, enrolled);
  };
  await openPage(page, enrolled);
  await openRememberedSession("second");
  await replay(page, getOwnerPresses(300));
  expect(await sendTransfer(page)).toBe(200);
  await replay(page, getStrangerPresses(400));
  await expect.poll(() => enrolled.isLatched()).toBe(true);

  await page.evaluate(() => localStorage.clear());
  await openRememberedSession("third");
  await expectState(page, { status: "intruder" });
  expect(await enrolled.isLatched()).toBe(true);
});

test("one session works on two origins, through the endorsement frame", async ({
  page,
  context,
  enrolled,
}) => {
  await openPage(page, enrolled);
  const other = await context.newPage();
  await openPage(other, { url: enrolled.secondUrl });
  expect(enrolled.getAcceptedClaims("bind").map(({ endorsement }) => !!endorsement)).toEqual([false, true]);
  await expect(other.locator("iframe")).toHaveCount(0);
  for (const [index, tab] of [other, page].entries()) {
    await replay(tab, getOwnerPresses(300, index * 300));
    expect(await sendTransfer(tab)).toBe(200);
  }
});

test("a copy of the session in another browser binds on neither origin", async ({
  page,
  browser,
  enrolled,
}) => {
  await openPage(page, enrolled);
  // Every request to the test's app is in the same session, as if it had the cookie.
  const copy = await browser.newPage();
  for (const url of [enrolled.secondUrl, enrolled.url, enrolled.secondUrl]) {
    await openPage(copy, { url });
    await expectState(copy, { status: "unknown", reason: "needs-authentication" });
    expect(await sendTransfer(copy)).toBe(401);
  }
  expect(enrolled.getAcceptedClaims("bind")).toHaveLength(1);
  await copy.close();
});

// What uploads and browser storage reveal, and what a deletion removes.
import type { Page } from "@playwright/test";
import { replay } from "../support/replay.ts";
import { slicePresses } from "../support/traces.ts";
import { expect, expectState, openPage, test, waitForSave } from "./fixture.ts";
import { readStorage } from "./storage.ts";
import { enrollment, getOwnerPresses, simulateOwnerTyping, TEXT } from "./typists.ts";

const PROFILE_MAGIC = "SYPR";
const RARE_PAIRS = ["zq", "xj", "kv"];

/** The count of each letter pair in a profile. Without `bytes`, the profile is the page's own. */
const countPairs = (page: Page, pairs: string[], bytes?: number[]) =>
  page.evaluate(
    async ({ pairs, bytes }) => {
      const { inspectProfile } = await import("stillyou/diagnostics");
      const { variants } = await inspectProfile(bytes ? new Uint8Array(bytes) : watch.profile());
      const table = variants[0]?.tables.find(({ sensor }) => sensor === "key-comparer");
      // After 223 other rows, each ordered pair of the 38 key classes has a row of five cells. Letters come first.
      // The third cell counts the interval between the two presses.
      return pairs.map((pair) => {
        const [first = 0, second = 0] = [...pair].map((letter) => letter.charCodeAt(0) - 97);
        const index = 5 * (223 + first * 38 + second) + 2;
        return table?.cells.find((cell) => cell.index === index)?.count ?? 0;
      });
    },
    { pairs, bytes },
  );

test("neither uploads nor storage show a rare phrase that was typed once", async ({ page, app }) => {
  const [text, phrase] = [TEXT.toLowerCase(), `${RARE_PAIRS.join(" ")} `];
  // The profile has the pairs already, so its own threshold does not hide them.
  const earlierText = text.slice(0, 200).replaceAll(/.{25}/g, `$&${phrase}`) + text.repeat(3);
  const events = simulateOwnerTyping(earlierText + text + phrase + text.repeat(2));
  const countUploadedPairs = async (pairs: string[]) => {
    const { data } = app.getAcceptedClaims("profile").at(-1) ?? {};
    return countPairs(page, pairs, [...Buffer.from(`${data}`, "base64url")]);
  };
  async function typeAndPause(from: number, to?: number) {
    await replay(page, slicePresses(events, from, to));
    await replay(page, enrollment.slice(0, 2), { gapMs: 60_000 });
    await page.evaluate(() => watch.refresh());
  }

  await openPage(page, app, { alsoLearn: [] });
  await typeAndPause(0, earlierText.length);
  const [rareBefore, [commonBefore = 0]] = [
    await countUploadedPairs(RARE_PAIRS),
    await countUploadedPairs(["th"]),
  ];
  expect(Math.min(...rareBefore)).toBeGreaterThan(0);
  const learnedBefore = await countPairs(page, RARE_PAIRS);
  app.authenticate();
  await page.evaluate(() => watch.refresh());
  await typeAndPause(earlierText.length);

  // The page has learned the phrase, except for any pair with a pause in it.
  const learnedAfter = await countPairs(page, RARE_PAIRS);
  expect(Math.max(...learnedAfter.map((count, index) => count - (learnedBefore[index] ?? 0)))).toBe(1);
  expect((await countUploadedPairs(["th"]))[0]).toBeGreaterThan(commonBefore);
  expect(await countUploadedPairs(RARE_PAIRS)).toEqual(rareBefore);

  await waitForSave(page);
  const storage = await readStorage(page);
  expect(storage).toMatchObject({
    databaseCount: 1,
    exportableKeyCount: 0,
    recordFields: ["key", "iv", "ciphertext"],
  });
  for (const marker of [PROFILE_MAGIC, "key-comparer"]) {
    expect(storage.plaintext).toContain(marker);
    expect(storage.ciphertext + storage.webStorage.join("")).not.toContain(marker);
  }
  // That leaves no room for a table of letter pairs.
  expect(storage.webStorage.join("").length).toBeLessThan(700);
});

test("a sign-out removes the cached profile", async ({ page, enrolled }) => {
  const hasCachedProfile = async () => (await readStorage(page)).plaintext.includes(PROFILE_MAGIC);
  await openPage(page, enrolled);
  await expect.poll(hasCachedProfile).toBe(true);
  enrolled.identity = null;
  await openPage(page, enrolled);
  await expect.poll(hasCachedProfile).toBe(false);
});

test("inspectProfile refuses what is not a profile", async ({ page, app }) => {
  await page.goto(app.url);
  await expect(countPairs(page, [], [1, 2, 3])).rejects.toThrow("profile");
});

test.describe(() => {
  test.use({ backend: { freshFor: 60_000 } });

  async function expectDeleted(page: Page) {
    await expectState(page, { reason: "stopped" });
    await expect.poll(() => readStorage(page)).toMatchObject({ entryNames: ["device"], webStorage: [] });
  }

  test("export and delete need a fresh authentication", async ({ page, enrolled }) => {
    enrolled.signInEarlier();
    await openPage(page, enrolled);
    const exportAndDelete = () =>
      Promise.all(
        [watch.exportData(), watch.deleteData()].map((result) => result.catch((error) => error.code)),
      );
    expect(await page.evaluate(exportAndDelete)).toEqual(["needs-authentication", "needs-authentication"]);

    enrolled.authenticate();
    expect(await page.evaluate(exportAndDelete)).toMatchObject([{ profile: expect.anything() }, undefined]);
    await expectDeleted(page);
    await openPage(page, enrolled);
    await expectState(page, { status: "learning", progress: 0 });
  });

  test("a second tab does not undo a deletion", async ({ page, context, enrolled }) => {
    const other = await context.newPage();
    for (const tab of [page, other]) await openPage(tab, enrolled, { consent: "notice" });
    await replay(other, getOwnerPresses(80));
    await page.evaluate(() => watch.deleteData());
    enrolled.received.length = 0;
    await replay(other, getOwnerPresses(400, 80));
    await expectDeleted(other);
    expect([...enrolled.getAcceptedClaims("bind"), ...enrolled.getAcceptedClaims("profile")]).toEqual([]);
  });

  test("a stop right after deleteData does not cancel it", async ({ page, enrolled }) => {
    await openPage(page, enrolled);
    await page.evaluate(() => {
      const deletion = watch.deleteData();
      watch.stop();
      return deletion;
    });
    expect(enrolled.getAcceptedClaims("delete")).toHaveLength(1);
    await expectDeleted(page);
  });
});

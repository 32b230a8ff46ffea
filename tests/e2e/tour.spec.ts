import { json } from "node:stream/consumers";
import { expect } from "@playwright/test";
import { slicePresses, type TraceEvent } from "../support/traces.ts";
import { checkScreen, DESKTOP } from "./support/accessibility.ts";
import { addAuthenticator } from "./support/authenticator.ts";
import { test } from "./support/fixtures.ts";
import { getFluentPair, TYPISTS } from "./support/typists.ts";

test.use({ viewport: DESKTOP, contextOptions: { reducedMotion: "reduce" } });

function sumSeconds(...segments: TraceEvent[][]): number {
  return (
    segments.reduce((sum, events) => sum + (events.at(-1)?.timeMs ?? 0) - (events[0]?.timeMs ?? 0), 0) / 1000
  );
}

test(`a visitor walks the whole tour on under three minutes of typing (${TYPISTS})`, async ({
  visitor,
  page,
  site,
}) => {
  test.setTimeout(400_000);
  const { owner, intruder } = getFluentPair();
  const enrollmentEvents = slicePresses(owner, 0, 270);
  const typed = [enrollmentEvents];
  const authenticator = await addAuthenticator(page);

  await test.step("enter, consent and make a passkey", async () => {
    await visitor.fixRandomSeed();
    await page.goto(site.origin);
    await visitor.clickButton("Enter as a guest");
    await visitor.clickButton("I agree");
    await expect(page.getByRole("heading", { name: "Choose a way back in" })).toBeVisible();
    expect(site.received.filter(({ url }) => /^\/stillyou\/|\.wasm$/.test(url.pathname))).toEqual([]);
    await visitor.clickButton("Create a passkey");
    await expect(visitor.status).toHaveText("learning");
  });

  await test.step("play the pointing game and enroll", async () => {
    const target = page.getByRole("button", { name: "Target" });
    for (let hit = 0; hit < 12; hit++) await target.click({ steps: 8 });
    await expect(page.getByText("12 hits")).toBeVisible();
    await visitor.enroll(enrollmentEvents);
    await expect(page.getByText("That is enough for first verdicts.")).toBeVisible();
    await checkScreen(page, "teach");
  });

  await test.step("answer mail, be recognized, and pay unasked", async () => {
    await expect.poll(() => visitor.getAccount()).toMatchObject({ freshMsLeft: 0 });
    await visitor.openStep("inbox");
    typed.push(await visitor.typeUntil("owner", slicePresses(owner, 270, 900)));
    expect(await visitor.pay()).toMatchObject({ code: 200, passedOn: "owner" });
    await expect(visitor.outcome).toContainText("Nothing was asked of you");
    await expect(page.getByText("$2,315.00")).toBeVisible();
    await checkScreen(page, "paid");
    await visitor.openStep("inbox");
    await page.getByLabel("Your reply").fill("<b>Try the atlas.</b>");
    await visitor.clickButton("Reply");
    await expect(page.getByRole("blockquote")).toContainText("<b>Try the atlas.</b>");
    await checkScreen(page, "inbox");
  });

  await test.step("let a simulated stranger type", async () => {
    await visitor.openStep("takeover");
    await visitor.clickButton("Let a stranger type");
    await expect(page.getByText(/Caught after \d+ presses/)).toBeVisible({ timeout: 60_000 });
    await expect(page.getByText("Simulated stranger")).toBeVisible();
    expect(site.getVerdicts()).not.toContain("intruder");
    await checkScreen(page, "stranger");
  });

  await test.step("hand over the keyboard, and be locked", async () => {
    await visitor.clickButton("Hand over the keyboard");
    typed.push(await visitor.typeUntil("intruder", slicePresses(intruder, 0, 400)));
    await expect(page.getByText("This session is locked.")).toBeVisible();
    await checkScreen(page, "locked");
    expect(await visitor.pay()).toMatchObject({ code: 401, status: "intruder" });
    await expect(visitor.outcome).toContainText("someone else was at the keyboard");
    await checkScreen(page, "refused");
  });

  await test.step("step up with the passkey", async () => {
    await visitor.clickButton("Confirm and send");
    await checkScreen(page, "step-up");
    await authenticator.reconnect();
    await visitor.clickButton("Use my passkey");
    await expect(visitor.outcome).toContainText("You authenticated in the last 10 seconds");
    await expect(visitor.status).not.toHaveText("intruder");
    await expect(page.getByText("$2,230.00")).toBeVisible();
    await checkScreen(page, "question");
    await visitor.clickButton("No, someone else");
  });

  await test.step("switch methods", async () => {
    const sensors = page.getByRole("complementary").getByRole("list");
    for (const method of ["Fridman", "Locklear", "Default"]) {
      const before = await sensors.innerText();
      await page.getByRole("radio", { name: method }).check();
      await expect(sensors).not.toHaveText(before, { useInnerText: true });
      await expect(sensors.getByRole("listitem").first()).toBeVisible();
    }
  });

  await test.step("read what left the page", async () => {
    await visitor.openStep("privacy");
    const rows = page.getByRole("group").filter({ hasText: "POST /stillyou/decision" });
    // The last clicks may yet lead to a decision, so both sides are counted anew at each try.
    await expect(async () => {
      const received = site.received.filter(({ url }) => url.pathname === "/stillyou/decision");
      expect(await rows.count()).toBe(received.length);
    }).toPass();
    await rows.filter({ hasText: "intruder" }).first().locator("summary").click();
    await expect(page.getByText('"verdict": "intruder"')).toBeVisible();
    const upload = page.getByRole("listitem").filter({ hasText: "POST /stillyou/profile" }).first();
    await upload.locator("summary").click();
    await upload
      .getByText(/^keys, [1-9]\d* samples in [1-9]/)
      .first()
      .click();
    await expect(upload.getByText(/^cell \d+: count \d/)).toBeVisible();
    await expect(upload).not.toContainText(/[\w-]{200}/);
    await checkScreen(page, "privacy");
  });

  await test.step("export, delete and start over", async () => {
    await page.addLocatorHandler(page.getByRole("dialog", { name: "Confirm it’s you" }), () =>
      visitor.clickButton("Use my passkey"),
    );
    const downloads: unknown[] = [];
    page.on("download", async (file) => downloads.push(await json(await file.createReadStream())));
    await visitor.clickButton("Export");
    await expect(async () => {
      await expect(page.getByText("POST /api/account/export").first()).toBeVisible();
      expect(JSON.stringify(downloads)).toContain("demo-consent-1");
    }).toPass();
    await visitor.clickButton("Delete and start over");
    await checkScreen(page, "delete");
    await visitor.clickButton("Delete everything");
    await expect(page.getByText("The account and its profile are gone.")).toBeVisible();
    expect(site.getAccepted("/api/account/delete")).toHaveLength(1);
  });

  console.log(`The tour took ${Math.round(sumSeconds(...typed))} s of typing.`);
  expect(sumSeconds(...typed)).toBeLessThan(180);
});

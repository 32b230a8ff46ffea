import { expect, type Response } from "@playwright/test";
import { slicePresses } from "../support/traces.ts";
import { ENROLLMENT_PRESSES, test } from "./support/enrolled.ts";
import { getDistinctIntruder, getFluentPair } from "./support/typists.ts";
import { Visitor } from "./support/visitor.ts";

const INTRUSION_PRESSES = 300;
const BURST_PRESSES = 15;

const getIntruderEvents = (from = 0, to = INTRUSION_PRESSES) => slicePresses(getDistinctIntruder(), from, to);

/** The server is latched, the page says so, payment is refused, and nothing ever claimed `owner`. */
async function expectLocked(visitor: Visitor): Promise<void> {
  await expect.poll(() => visitor.isLatched()).toBe(true);
  await expect(visitor.status).toHaveText("intruder");
  expect(await visitor.pay()).toMatchObject({ code: 401, status: "intruder" });
  expect(visitor.site.getVerdicts()).not.toContain("owner");
}

/** Types a few presses at a time, each batch in the tab that `navigate` returns, until the alarm. */
async function typeInBursts(
  first: Visitor,
  navigate: (visitor: Visitor) => Promise<Visitor>,
): Promise<Visitor> {
  let visitor = first;
  for (let from = 0; from < INTRUSION_PRESSES && !(await visitor.isLatched()); from += BURST_PRESSES) {
    await visitor.type(getIntruderEvents(from, from + BURST_PRESSES));
    visitor = await navigate(visitor);
  }
  return visitor;
}

async function clearStorage({ page, site }: Visitor): Promise<void> {
  await page.evaluate(() => sessionStorage.clear());
  // An open page could write again as it closes.
  await page.goto("about:blank");
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Storage.clearDataForOrigin", {
    origin: site.origin,
    storageTypes: "indexeddb,local_storage",
  });
}

test.describe("once the authentication is stale", () => {
  test.use({ freshForMs: 0 });

  test("a copied cookie gets neither the profile nor `owner` while the owner types", async ({
    visitor,
    openOtherBrowser,
    site,
  }) => {
    const typing = await visitor.typeUntil(
      "owner",
      slicePresses(getFluentPair().owner, ENROLLMENT_PRESSES, ENROLLMENT_PRESSES + 300),
    );

    const cookieCopy = await openOtherBrowser();
    await cookieCopy.page.context().addCookies(await visitor.page.context().cookies());
    const answers: Promise<string>[] = [];
    const collect = (response: Response) => {
      if (response.url().includes("/stillyou/")) answers.push(response.text());
    };
    cookieCopy.page.on("response", collect);
    await cookieCopy.load();
    expect(site.received.findLast(({ url }) => url.pathname === "/stillyou/bind")?.responseBody.error).toBe(
      "wrong_key",
    );

    // Even the owner's own typing earns nothing there.
    await Promise.all([
      cookieCopy.type(typing),
      visitor.type(slicePresses(getFluentPair().owner, ENROLLMENT_PRESSES + 300, ENROLLMENT_PRESSES + 500)),
    ]);
    await expect(cookieCopy.page.getByText("This browser is not being watched.")).toBeVisible();
    expect(await cookieCopy.pay()).toMatchObject({ code: 401, status: "unknown" });
    expect(await visitor.pay()).toMatchObject({ code: 200, passedOn: "owner" });
    // The page goes on asking, and a body that is being read when it closes would fail the test.
    cookieCopy.page.off("response", collect);
    expect((await Promise.all(answers)).join()).not.toContain('"profile"');
  });

  test("reloading every 15 presses neither hides an intruder nor ends the lock", async ({ visitor }) => {
    await typeInBursts(visitor, () => visitor.reload().then(() => visitor));
    await visitor.reload();
    await expectLocked(visitor);
  });

  test("a new tab every 15 presses neither hides an intruder nor ends the lock", async ({
    visitor,
    context,
    site,
  }) => {
    const last = await typeInBursts(visitor, async ({ page }) => {
      // A new tab takes the focus from the previous one, which then saves. Playwright keeps every tab focused.
      await page.evaluate(() => dispatchEvent(new Event("blur")));
      const tab = new Visitor(await context.newPage(), site);
      await tab.load();
      return tab;
    });
    await expectLocked(last);
  });

  test("an alarm raised offline reaches the server, though its tab was closed", async ({
    visitor,
    context,
    site,
  }) => {
    await context.setOffline(true);
    await visitor.typeUntil("intruder", getIntruderEvents());
    await context.route("**/stillyou/**", (route) => route.abort());
    await visitor.page.close();
    await context.unrouteAll();
    await context.setOffline(false);

    const tab = new Visitor(await context.newPage(), site);
    await tab.load();
    await expectLocked(tab);
  });

  test("clearing storage before the alarm earns nothing", async ({ visitor, site }) => {
    await clearStorage(visitor);
    await visitor.load();
    await visitor.type(getIntruderEvents());
    await expect(visitor.page.getByText("This browser is not being watched.")).toBeVisible();
    expect(await visitor.pay()).toMatchObject({ code: 401, status: "unknown" });
    expect(site.received.findLast(({ url }) => url.pathname === "/stillyou/bind")?.responseBody.error).toBe(
      "wrong_key",
    );
    expect(site.getVerdicts()).not.toContain("owner");
  });

  test("clearing storage after the alarm does not end the lock", async ({ visitor }) => {
    await visitor.typeUntil("intruder", getIntruderEvents());
    await expectLocked(visitor);
    await clearStorage(visitor);
    await visitor.load();
    await expectLocked(visitor);
  });

  test("asking to delete the profile gets a challenge, before the alarm and after", async ({
    visitor,
    site,
  }) => {
    async function askToDelete(): Promise<void> {
      await visitor.openStep("privacy");
      await visitor.clickButton("Delete and start over");
      await visitor.clickButton("Delete everything");
      await visitor.page.getByRole("dialog", { name: "Confirm it’s you" }).press("Escape");
      await visitor.clickButton("Keep my account");
    }

    await askToDelete();
    await visitor.openStep("teach");
    await visitor.typeUntil("intruder", getIntruderEvents());
    await expectLocked(visitor);
    await askToDelete();
    expect(site.getAccepted("/api/account/delete")).toEqual([]);
    await visitor.reload();
    await expectLocked(visitor);
    const { userId } = await visitor.getAccount();
    const user = await visitor.page.request.get(`${site.origin}/admin/api/user`, { params: { userId } });
    expect(await user.json()).toMatchObject({ profile: expect.any(Object) });
  });
});

test.describe("inside the fresh period", () => {
  test.use({ freshForMs: 300_000 });

  test("an alarm still refuses, until the owner authenticates again", async ({ visitor }) => {
    expect(await visitor.pay()).toMatchObject({ code: 200, passedOn: "fresh-authentication" });
    await visitor.typeUntil("intruder", getIntruderEvents());
    await expectLocked(visitor);
    expect((await visitor.page.request.get(`${visitor.site.origin}/api/mailbox`)).status()).toBe(401);

    await visitor.clickButton("Confirm and send");
    await visitor.confirm();
    await expect(visitor.outcome).toContainText("Sent $85.00");
    expect(await visitor.isLatched()).toBe(false);
  });
});

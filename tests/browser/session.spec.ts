// The page's side of the protocol, asserted on what the backend received.
import { replay } from "../support/replay.ts";
import { slicePresses } from "../support/traces.ts";
import {
  expect,
  expectState,
  getState,
  getStatuses,
  openPage,
  sendTransfer,
  simulateSleep,
  test,
  waitForSave,
} from "./fixture.ts";
import { enrollment, getOwnerPresses, getStrangerPresses } from "./typists.ts";

const getVerdicts = (claims: Record<string, unknown>[]) => claims.map(({ verdict }) => verdict);

test("the owner is recognized, a stranger is latched, and an authentication ends it", async ({
  page,
  enrolled,
}) => {
  await openPage(page, enrolled);
  expect(await sendTransfer(page)).toBe(401);
  await replay(page, getOwnerPresses(200));
  expect(await sendTransfer(page)).toBe(200);

  await replay(page, getStrangerPresses(300));
  await expect.poll(() => enrolled.isLatched()).toBe(true);
  await openPage(page, enrolled);
  await replay(page, getOwnerPresses(200));
  expect(await getStatuses(page)).toEqual(["intruder"]);

  enrolled.authenticate();
  await expect
    .poll(async () => {
      await page.keyboard.press("Shift");
      return (await getState(page)).status;
    })
    .toBe("unknown");
  expect(enrolled.received.filter(({ error }) => error)).toEqual([]);
});

test("learning stays on the device, across page loads, until 100 presses are pending", async ({
  page,
  app,
}) => {
  await openPage(page, app);
  await replay(page, slicePresses(enrollment, 0, 70));
  await waitForSave(page);
  const { progress } = await getState(page);
  expect(progress).toBeGreaterThan(0.1);
  await openPage(page, app);
  expect((await getState(page)).progress).toBeCloseTo(progress, 1);
  expect(app.getAcceptedClaims("profile")).toEqual([]);

  await replay(page, slicePresses(enrollment, 70, 500));
  await expect.poll(() => app.getAcceptedClaims("profile").length).toBeGreaterThan(0);
});

test("a repeat page load makes one request before its proof, and downloads no profile", async ({
  page,
  enrolled,
}) => {
  await openPage(page, enrolled);
  expect(enrolled.received.splice(0).map(({ hasProfile }) => hasProfile)).toEqual([false, true]);
  await page.waitForFunction(() => localStorage["stillyou.revision"]);
  await waitForSave(page);
  await openPage(page, enrolled);
  expect(await page.evaluate(() => watch.proof())).not.toBe("");
  expect(enrolled.received).toMatchObject([{ path: "session", hasProfile: false }]);
  await expectState(page, { keysProgress: 1 });
});

test("decisions go when the verdict changes, and not while idle", async ({ page, enrolled }) => {
  await openPage(page, enrolled, { learning: false });
  await replay(page, getOwnerPresses(400));
  await expect.poll(() => getVerdicts(enrolled.getAcceptedClaims("decision")).at(-1)).toBe("owner");
  await simulateSleep(page, 60_000);
  await expectState(page, { reason: "idle" });
  await page.evaluate(() => watch.refresh());
  const sent = enrolled.received.length;
  await page.waitForTimeout(1200);
  expect(enrolled.getAcceptedClaims("decision").map(({ reason }) => reason)).not.toContain("idle");
  expect(enrolled.received).toHaveLength(sent);
  expect(enrolled.getAcceptedClaims("decision").length).toBeLessThan(6);
});

test("with learning off, no profile is uploaded", async ({ page, app }) => {
  await openPage(page, app, { learning: false });
  await replay(page, enrollment.slice(0, 200));
  await expect.poll(() => app.getAcceptedClaims("decision").length).toBeGreaterThan(0);
  await openPage(page, app, { learning: false });
  expect(app.received.map(({ path }) => path)).not.toContain("profile");
});

for (const way of ["reloads", "opens a new tab"]) {
  test(`an intruder who ${way} every 6 presses is caught`, async ({ page, context, enrolled }) => {
    for (let from = 0; from < 300 && !(await enrolled.isLatched()); from += 6) {
      const tab = way === "reloads" ? page : await context.newPage();
      await openPage(tab, enrolled);
      await replay(tab, getStrangerPresses(6, from));
      // One page must not reach the limit, or the test would pass without any suspicion carried over.
      const { suspicion, limit } = await getState(tab);
      if (from === 0) expect(suspicion).toBeLessThan(limit);
      expect(await getStatuses(tab)).not.toContain("owner");
      if (tab !== page) await tab.close({ runBeforeUnload: true });
    }
    await expect.poll(() => enrolled.isLatched()).toBe(true);
  });
}

test("two tabs share one key, and both add to the profile", async ({ page, context, app }) => {
  const other = await context.newPage();
  await Promise.all([openPage(page, app), openPage(other, app)]);
  await replay(page, slicePresses(enrollment, 0, 80));
  await waitForSave(page);
  const { progress } = await getState(page);
  // The other tab reads the record once the first has paused.
  await expect.poll(async () => (await getState(other)).progress).toBeCloseTo(progress, 1);
  await replay(other, slicePresses(enrollment, 80, 200));
  await waitForSave(other);
  await openPage(page, app);
  expect((await getState(page)).progress).toBeGreaterThan(progress * 2);
  expect(app.received.filter(({ error }) => error && error !== "conflict")).toEqual([]);
});

test("an alarm in one tab shows in the others", async ({ page, context, enrolled }) => {
  const other = await context.newPage();
  await Promise.all([openPage(page, enrolled), openPage(other, enrolled)]);
  await replay(page, getStrangerPresses(300));
  await expectState(other, { status: "intruder" });
});

test("an alarm raised while the backend is down outlasts the page", async ({ page, enrolled }) => {
  await openPage(page, enrolled);
  enrolled.isDown = true;
  await replay(page, getStrangerPresses(300));
  await expectState(page, { status: "intruder" });
  await openPage(page, enrolled);
  await expectState(page, { status: "unknown", reason: "backend-unreachable" });
  expect(enrolled.received.filter(({ error }) => error).length).toBeLessThan(12);

  enrolled.isDown = false;
  await expect.poll(() => enrolled.isLatched()).toBe(true);
  await expectState(page, { status: "intruder" });
});

test("an alarm raised offline goes when the network is back", async ({ page, context, enrolled }) => {
  await openPage(page, enrolled);
  await context.setOffline(true);
  await replay(page, getStrangerPresses(300));
  await page.evaluate(() => localStorage.clear());
  expect(await enrolled.isLatched()).toBe(false);
  await context.setOffline(false);
  await expect.poll(() => enrolled.isLatched()).toBe(true);
});

test.describe(() => {
  test.use({ backend: { observe: true } });

  test("in observe mode the page re-arms after an alarm", async ({ page, enrolled }) => {
    await openPage(page, enrolled);
    for (const alarms of [1, 2]) {
      await replay(page, getStrangerPresses(300, alarms * 300));
      await expectState(page, { status: "unknown" });
      expect(
        getVerdicts(enrolled.getAcceptedClaims("decision")).filter((verdict) => verdict === "intruder")
          .length,
      ).toBeGreaterThanOrEqual(alarms);
    }
  });
});

test("the page follows a sign-out and another user by itself", async ({ page, enrolled }) => {
  await openPage(page, enrolled);
  enrolled.identity = null;
  await replay(page, getOwnerPresses(20));
  await expectState(page, { status: "unknown", reason: "signed-out" });

  enrolled.authenticate("bob");
  await expect
    .poll(async () => {
      await page.keyboard.press("Shift");
      return (await getState(page)).status;
    })
    .toBe("learning");
  expect((await getState(page)).progress).toBeLessThan(0.1);
});

test("evicted storage has a named reason, and signing in again restores the binding", async ({
  page,
  enrolled,
}) => {
  await openPage(page, enrolled);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Storage.clearDataForOrigin", { origin: enrolled.url, storageTypes: "all" });
  await openPage(page, enrolled);
  await replay(page, getOwnerPresses(100));
  await expectState(page, { status: "unknown", reason: "needs-authentication" });
  expect(await page.evaluate(() => watch.proof())).toBe("");

  enrolled.authenticate();
  await page.evaluate(() => watch.refresh());
  await replay(page, getOwnerPresses(200));
  await expectState(page, { status: "owner" });
});

test("so has unavailable storage", async ({ page, enrolled }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("The operation is insecure.", "SecurityError");
    };
    for (const name of ["indexedDB", "localStorage", "sessionStorage"])
      Object.defineProperty(window, name, { get });
  });
  await openPage(page, enrolled);
  await openPage(page, enrolled);
  await expectState(page, { status: "unknown", reason: "storage-unavailable" });

  enrolled.authenticate();
  await page.evaluate(() => watch.refresh());
  await replay(page, getOwnerPresses(200));
  expect(await sendTransfer(page)).toBe(200);
});

test("a damaged profile is named, and never overwritten", async ({ page, enrolled }) => {
  await page.route("**/bind", async (route) => {
    const body = await (await route.fetch()).json();
    await route.fulfill({ json: { ...body, profile: body.profile.slice(0, 400) } });
  });
  await openPage(page, enrolled);
  await replay(page, getOwnerPresses(100));
  await openPage(page, enrolled);
  await expectState(page, { status: "unknown", reason: "profile-unreadable" });
  expect(enrolled.getAcceptedClaims("profile")).toEqual([]);
});

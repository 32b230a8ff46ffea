// What an app does with a watch.
import { replay } from "../support/replay.ts";
import { slicePresses } from "../support/traces.ts";
import { expect, expectState, getState, getStatuses, openPage, test } from "./fixture.ts";
import { enrollment, getOwnerPresses, getStrangerPresses } from "./typists.ts";

test("a proof passes once", async ({ page, enrolled }) => {
  await openPage(page, enrolled);
  await replay(page, getOwnerPresses(200));
  const headers = { "StillYou-Proof": await page.evaluate(() => watch.proof()) };
  const send = async () => (await page.request.post(`${enrolled.url}/transfer`, { headers })).status();
  expect([await send(), await send()]).toEqual([200, 401]);
});

test("a custom fetch makes every request, and a Request keeps its headers", async ({ page, app }) => {
  await page.goto(app.url);
  const seen = await page.evaluate(async () => {
    const { start } = await import("stillyou");
    const seen: unknown[] = [];
    const watch = await start({
      fetch(input, init) {
        const request = new Request(input, init);
        seen.push([new URL(request.url).pathname, ...request.headers.keys()].join(" "));
        return fetch(request);
      },
    });
    await watch.fetch(new Request("/inbox", { headers: { "x-own": "1" } }));
    return seen;
  });
  expect(seen).toEqual(["/stillyou/session", "/stillyou/bind content-type", "/inbox stillyou-proof x-own"]);
});

test('after a step-up that ends an alarm, "was that you?" can be answered once', async ({
  page,
  enrolled,
}) => {
  await openPage(page, enrolled);
  await replay(page, getStrangerPresses(400));
  await expect.poll(() => enrolled.isLatched()).toBe(true);
  await expectState(page, { canAnswer: false });

  enrolled.authenticate();
  await openPage(page, enrolled);
  await expectState(page, { status: "unknown", canAnswer: true });
  await expect(page.evaluate(() => watch.answer("no" as never))).rejects.toThrow("wasMe must be");
  await page.evaluate(() => watch.answer(false));
  expect(enrolled.getAcceptedClaims("answer")).toMatchObject([{ wasMe: false }]);
  expect((await getState(page)).canAnswer).toBe(false);

  // "No" re-arms the alarm at once.
  await replay(page, getStrangerPresses(400, 400));
  await expect.poll(() => enrolled.isLatched()).toBe(true);
});

test("an answer needs a fresh authentication", async ({ page, enrolled }) => {
  enrolled.signInEarlier();
  await openPage(page, enrolled);
  expect(await page.evaluate(() => watch.answer(true).catch((error) => error.code))).toBe(
    "needs-authentication",
  );
});

test("an app's own sensor can raise the alarm", async ({ page, enrolled }) => {
  await openPage(page, enrolled);
  await page.evaluate(() => {
    const badge = watch.addSensor({ name: "badge", far: 0.01, frr: 0.01 });
    for (let votes = 0; votes < 20; votes++) {
      badge.vote("intruder");
    }
  });
  await expect.poll(() => enrolled.isLatched()).toBe(true);
  await expect(page.evaluate(() => watch.addSensor({ name: "coin", far: 0.5, frr: 0.5 }))).rejects.toThrow(
    "far and frr",
  );
});

for (const method of ["fridman", "locklear"] as const) {
  test(`${method} enrolls, recognizes and catches in the page`, async ({ page, app }) => {
    await openPage(page, app, { method });
    await replay(page, enrollment);
    await openPage(page, app, { method });
    await replay(page, getOwnerPresses(400));
    expect(await getStatuses(page)).toContain("owner");
    await replay(page, getStrangerPresses(1000));
    await expect.poll(() => app.isLatched()).toBe(true);
  });
}

test("a diagnostic watch switches method, and a sandbox on its profile tells nobody", async ({
  page,
  enrolled,
}) => {
  await openPage(page, enrolled, { alsoLearn: ["locklear"] });
  await replay(page, getOwnerPresses(200));
  const seen = await page.evaluate(async (events) => {
    const { createSandbox } = await import("stillyou/diagnostics");
    const sandbox = await createSandbox({ profile: watch.profile() });
    const before = watch.evidence();
    watch.setMethod("locklear");
    return { before, after: watch.evidence(), method: watch.method, decisions: sandbox.push(events) };
  }, getStrangerPresses(300));
  expect(seen.before.some(({ value = 0 }) => value > 0)).toBe(true);
  expect(seen.method).toBe("locklear");
  expect(seen.after.map(({ sensor }) => sensor)).not.toEqual(seen.before.map(({ sensor }) => sensor));
  expect(seen.decisions.map(({ verdict }) => verdict)).toContain("intruder");
  expect(await enrolled.isLatched()).toBe(false);
});

test("locklear keeps its bursts through pauses in enrollment", async ({ browser, page, app }) => {
  const events = slicePresses(enrollment, 0, 240);
  await openPage(page, app, { method: "locklear" });
  await replay(page, events);
  const { progress } = await getState(page);
  expect(progress).toBeGreaterThan(0);

  // An open page would follow the new sign-in, and could bind its own key first.
  await page.close();
  const pausingPage = await browser.newPage();
  app.authenticate("bob");
  await openPage(pausingPage, app, { method: "locklear" });
  await expectState(pausingPage, { status: "learning" });
  for (let from = 0; from < 240; from += 60) {
    await replay(pausingPage, slicePresses(events, from, from + 60), { gapMs: 2500 });
    // The page saves at a pause by the wall clock.
    await pausingPage.waitForTimeout(2500);
  }
  expect((await getState(pausingPage)).progress).toBeGreaterThan(progress * 0.8);
  await pausingPage.close();
});

test("a switch of method keeps the suspicion", async ({ page, enrolled }) => {
  await openPage(page, enrolled, { alsoLearn: ["locklear"] });
  const [before, after] = await page.evaluate(() => {
    const badge = watch.addSensor({ name: "badge", far: 0.2, frr: 0.2 });
    for (let count = 0; count < 20 && watch.state.suspicion === 0; count++) badge.vote("intruder");
    const { suspicion } = watch.state;
    watch.setMethod("locklear");
    watch.setMethod("default");
    return [suspicion, watch.state.suspicion];
  });
  expect(before).toBeGreaterThan(0);
  expect(after).toBeCloseTo(before ?? 0);
});

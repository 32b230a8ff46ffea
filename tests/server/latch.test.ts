import * as fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { createApp, DAY_MS, MINUTE_MS, SECOND_MS } from "./support/app.ts";
import { Page } from "./support/page.ts";

const LATCHED = { status: "intruder", reason: "alarm", allowed: false };

describe("the latch", () => {
  test("beats a fresh authentication and a proof of owner", async () => {
    const alice = createApp().signIn();
    await alice.page.bind();
    const earlier = alice.page.signProof();
    await alice.page.decide("intruder");
    expect(await alice.page.decide("owner")).toMatchObject({ http: 200, alarm: true });
    for (const proof of [undefined, earlier, alice.page.signProof()])
      expect(await alice.check(proof)).toEqual(LATCHED);
  });

  test("outlasts a new tab, a year and the app's own deletions", async () => {
    const app = createApp();
    const alice = await app.signInEnrolled();
    await alice.page.decide("intruder");
    expect(await alice.page.openTab().bind()).toMatchObject({ http: 200, alarm: true });
    await app.stillYou.resetProfile("alice");
    await app.stillYou.deleteUser("alice");
    app.clock.advance(365 * DAY_MS);
    await app.stillYou.removeExpired();
    expect(await alice.check()).toEqual(LATCHED);
  });

  test("ends with a later epoch, which says that it answered an alarm", async () => {
    const app = createApp();
    const alice = await app.signInEnrolled();
    await alice.page.decide("intruder");
    alice.authenticate();
    expect(await alice.requireOwner()).toBeUndefined();
    expect(app.getEvents("status").at(-1)).toMatchObject({
      previous: "intruder",
      status: "unknown",
      reason: "authenticated",
    });
    expect(await alice.page.bind()).toMatchObject({ http: 200, alarm: false, answered: true });
    alice.authenticate();
    expect(await alice.page.bind()).toMatchObject({ http: 200, answered: false });
  });

  test.each([new Date(0), null])(
    "stays when authenticatedAt goes back to %s and returns",
    async (earlier) => {
      const alice = await createApp().signInEnrolled();
      const { authenticatedAt } = alice.identity;
      await alice.page.decide("intruder");
      alice.identity.authenticatedAt = earlier;
      await alice.page.bind();
      expect(await alice.check()).toEqual(LATCHED);
      alice.identity.authenticatedAt = authenticatedAt;
      expect(await alice.check()).toEqual(LATCHED);
    },
  );

  test("holds for its own session only, and no sign-in elsewhere ends it", async () => {
    const app = createApp();
    const desk = await app.signInEnrolled();
    await desk.page.decide("intruder");
    const laptop = app.signIn();
    await laptop.page.bind();
    expect(await laptop.page.postRequest("delete")).toMatchObject({ http: 200 });
    expect(await laptop.requireOwner()).toBeUndefined();
    expect(await desk.check()).toEqual(LATCHED);
  });
});

describe("an alarm is taken", () => {
  test("a day late, out of order and for another profile", async () => {
    const app = createApp();
    const { page } = await app.signInEnrolled();
    const alarm = page.signDecision("intruder", { profile: "A".repeat(43) });
    await page.decide("owner");
    app.clock.advance(DAY_MS);
    expect(await page.post("decision", alarm)).toMatchObject({ http: 200, alarm: true });
  });

  test("from the last epoch's key when it is too late to bind", async () => {
    const app = createApp();
    const alice = await app.signInEnrolled();
    alice.authenticate();
    app.clock.advance(10 * MINUTE_MS);
    expect(await alice.page.decide("intruder")).toMatchObject({ error: "wrong_epoch", age: 10 * MINUTE_MS });
    expect(await alice.page.decide("intruder")).toMatchObject({ http: 200, alarm: true });
  });

  test("however often it is sent, without the session's record growing for ever", async () => {
    const app = createApp();
    const { page } = await app.signInEnrolled();
    for (let sent = 0; sent < 400; sent += 1) expect((await page.decide("intruder")).http).toBe(200);
    expect(JSON.stringify(await app.dumpRecords()).length).toBeLessThan(4000);
    expect(app.getEvents("status")).toHaveLength(1);
  });
});

describe("an epoch", () => {
  test("lets its key bind again long after, from any tab", async () => {
    const app = createApp();
    const { page } = await app.signInEnrolled();
    app.clock.advance(20 * DAY_MS);
    const tab = page.openTab();
    expect(await tab.bind()).toMatchObject({ http: 200, hash: page.hash });
    await page.getSession();
    const [first, second] = [page.signDecision("owner"), tab.signDecision("owner")];
    expect([(await tab.post("decision", second)).http, (await page.post("decision", first)).http]).toEqual([
      200, 200,
    ]);
  });

  test("lets a new key take the place of a lost one", async () => {
    const alice = await createApp().signInEnrolled();
    alice.authenticate();
    expect(await new Page(alice.send).bind()).toMatchObject({ http: 200, hash: alice.page.hash });
    expect(await alice.page.bind()).toMatchObject({ error: "wrong_key" });
  });

  test("gives nothing to a cookie from the epoch before", async () => {
    const alice = createApp().signIn();
    const old = alice.identity.authenticatedAt;
    await alice.page.bind();
    alice.authenticate();
    await alice.rejectIntruder();
    alice.identity.authenticatedAt = old;
    expect(await new Page(alice.send).bind()).toMatchObject({ error: "needs_authentication" });
    expect(await alice.check()).toMatchObject({ allowed: false });
  });

  test("shows the page which of epoch, session and user changed, and no id", async () => {
    const app = createApp();
    const alice = app.signIn("alice");
    const first = await alice.page.getSession();
    const listChangedFields = async (page: Page) => {
      const next = await page.getSession();
      return ["user", "session", "epoch"].filter((field) => next[field] !== first[field]);
    };
    expect(await listChangedFields(alice.page)).toEqual([]);
    expect(await listChangedFields(app.signIn("alice").page)).toEqual(["session", "epoch"]);
    expect(await listChangedFields(app.signIn("bob").page)).toEqual(["user", "session", "epoch"]);
    alice.authenticate();
    expect(await listChangedFields(alice.page)).toEqual(["epoch"]);
    expect(JSON.stringify(first)).not.toMatch(/alice|session-0/);
  });
});

test("in any sequence of events, only a fresh authentication or a new proof passes, and neither past an alarm", async () => {
  // Random authentications look like a drifting `authenticatedAt`.
  using _ = vi.spyOn(console, "warn").mockImplementation(() => {});
  const steps = fc.constantFrom(
    ...(["authenticate", "bind", "wait", "owner", "alarm", "prove", "replay", "reset"] as const),
  );
  const property = fc.asyncProperty(fc.array(steps, { minLength: 15, maxLength: 30 }), async (sequence) => {
    const app = createApp({ freshFor: MINUTE_MS });
    const alice = app.signIn();
    const { page } = alice;
    await page.bind();
    const model = { latched: false, bound: true, revoked: false, hasKey: true, age: 0 };
    const spent: string[] = [];
    for (const step of sequence) {
      await page.getSession();
      let proof: string | undefined;
      if (step === "authenticate") {
        alice.authenticate();
        Object.assign(model, { latched: false, bound: false, revoked: false, age: 0 });
      } else if (step === "bind") {
        model.bound ||= !model.revoked && model.age < 5 * MINUTE_MS;
        model.hasKey ||= model.bound;
        expect((await page.bind()).http === 200).toBe(model.bound);
      } else if (step === "wait") {
        app.clock.advance(110 * SECOND_MS);
        model.age += 110 * SECOND_MS;
      } else if (step === "reset") {
        await app.stillYou.resetProfile("alice");
        Object.assign(model, { bound: false, revoked: true, hasKey: false });
      } else if (step === "owner" || step === "alarm") {
        await page.decide(step === "alarm" ? "intruder" : "owner");
        model.latched ||= step === "alarm" && model.hasKey;
      } else {
        proof = step === "prove" ? page.signProof() : spent.at(-1);
        if (proof) spent.push(proof);
      }
      const earned = model.age < MINUTE_MS || (step === "prove" && model.bound);
      expect((await alice.check(proof)).allowed).toBe(earned && !model.latched);
      expect((await alice.rejectIntruder()) !== undefined).toBe(model.latched);
      // A session that has left no record can bind as if new, which the model does not follow.
      if (model.revoked && !model.latched && model.age >= 5 * MINUTE_MS) return;
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

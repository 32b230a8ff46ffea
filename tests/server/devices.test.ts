/** Known device keys, their latches, and keys on a second origin. */

import { describe, expect, test } from "vitest";
import { memoryStore } from "../../js/src/testing.ts";
import { type App, createApp, DAY_MS, MINUTE_MS, SECOND_MS, type SignedIn } from "./support/app.ts";
import { createDevice, createProfile, getDeviceId, getProfileBody, ORIGIN, Page } from "./support/page.ts";

const LATCHED = { status: "intruder", reason: "alarm", allowed: false };

/** An enrolled user whose device has raised an alarm a second ago. */
async function latchDevice(app: App): Promise<SignedIn> {
  const desk = await app.signInEnrolled();
  await desk.page.decide("intruder");
  app.clock.advance(SECOND_MS);
  return desk;
}

describe("a known key", () => {
  test.each([null, new Date("2026-01-01")])("is monitored in a session authenticated at %s", async (at) => {
    const app = createApp();
    const { device } = (await app.signInEnrolled()).page;
    const { page, check } = app.signInOn(device, at);
    expect(getProfileBody((await page.bind()).profile)).toBe("the profile of alice");
    expect(await page.upload(createProfile("more"))).toMatchObject({ http: 200 });
    expect(await check()).toMatchObject({ allowed: false });
    expect(await check(page.signProof())).toMatchObject({ status: "owner", allowed: true });
    expect(await page.decide("intruder")).toMatchObject({ http: 200, alarm: true });
  });

  test("is known for 90 days from its last authentication, however often it is used", async () => {
    const app = createApp();
    const { device } = (await app.signInEnrolled()).page;
    app.clock.advance(50 * DAY_MS);
    await app.signInOn(device, app.clock.date()).page.bind();
    app.clock.advance(90 * DAY_MS - 1);
    expect(await app.signInOn(device, null).page.bind()).toMatchObject({ http: 200 });
    app.clock.advance(1);
    expect(await app.signInOn(device, null).page.bind()).toMatchObject({ error: "needs_authentication" });
  });

  test("is known for its own user only", async () => {
    const app = createApp();
    const { device } = (await app.signInEnrolled("bob")).page;
    await app.signInEnrolled("alice");
    const reply = await app.signInOn(device, null).page.bind();
    expect([reply.error, reply.profile]).toEqual(["needs_authentication", undefined]);
  });

  test("is revoked by revokeDeviceKeys, in live and later sessions, and the profile stays", async () => {
    const app = createApp();
    const desk = await app.signInEnrolled();
    const unbound = app.signIn();
    app.clock.advance(SECOND_MS);
    await app.stillYou.revokeDeviceKeys("alice");
    expect(await desk.check(desk.page.signProof())).toMatchObject({ allowed: false });
    for (const { page } of [desk, unbound, app.signInOn(desk.page.device, null)]) {
      expect(await page.bind()).toMatchObject({ error: "needs_authentication" });
    }
    desk.authenticate();
    expect(getProfileBody((await desk.page.bind()).profile)).toBe("the profile of alice");
  });

  test("does not bind past a revocation that runs at the same time", async () => {
    const store = memoryStore();
    const otherServer = createApp({ store });
    let shouldRevoke = false;
    const swap: typeof store.swap = async (previous, next) => {
      if (shouldRevoke && !previous) await otherServer.stillYou.revokeDeviceKeys("alice");
      return store.swap(previous, next);
    };
    const app = createApp({ store: { ...store, swap } });
    const { page, check } = app.signInOn((await app.signInEnrolled()).page.device, null);
    shouldRevoke = true;
    expect(await page.bind()).toMatchObject({ error: "needs_authentication" });
    expect(await check(page.signProof())).toMatchObject({ allowed: false });
  });
});

describe("the latch of a key", () => {
  test("refuses a later session with no authentication, with that key, a new one or none", async () => {
    const app = createApp();
    const desk = await latchDevice(app);
    const sameKey = app.signInOn(desk.page.device, null);
    expect(await sameKey.page.bind()).toMatchObject({ http: 200, alarm: true });
    expect(await sameKey.check(sameKey.page.signProof())).toEqual(LATCHED);
    expect(await sameKey.page.upload(createProfile("a stranger"))).toMatchObject({ error: "latched" });
    for (const authenticatedAt of [null, desk.identity.authenticatedAt]) {
      const cleared = app.signIn("alice", authenticatedAt);
      expect(await cleared.page.bind()).toMatchObject({ error: "needs_authentication", alarm: true });
      expect((await cleared.rejectIntruder())?.status).toBe(401);
    }
  });

  test("refuses an earlier session on that key, but none on another device or of another user", async () => {
    const app = createApp();
    const [desk, laptop] = [await app.signInEnrolled(), await app.signInEnrolled()];
    const sameBrowser = app.signInOn(desk.page.device, null);
    await sameBrowser.page.bind();
    const phone = app.signIn("alice", null);
    await phone.rejectIntruder();
    await desk.page.decide("intruder");
    expect(await sameBrowser.check()).toEqual(LATCHED);
    for (const session of [laptop, phone, app.signIn("bob", null)]) {
      expect(await session.rejectIntruder()).toBeUndefined();
    }
  });

  test("set on another server reaches the guards at once, and the answers to decisions within 30 s", async () => {
    const app = createApp();
    const desk = await app.signInEnrolled();
    const [deciding, guarded] = [app.signInOn(desk.page.device, null), app.signInOn(desk.page.device, null)];
    for (const { page } of [deciding, guarded]) await page.bind();
    const firstServer = app.stillYou;
    app.restart({});
    const secondServer = app.stillYou;
    await guarded.page.decide("owner");
    app.restart({});
    await desk.page.decide("intruder");
    app.stillYou = secondServer;
    expect(await guarded.check(guarded.page.signProof())).toEqual(LATCHED);
    app.stillYou = firstServer;
    app.clock.advance(30 * SECOND_MS);
    expect(await deciding.page.decide("owner")).toMatchObject({ alarm: true });
  });

  test("ends with an authentication on its device, also in a new session", async () => {
    const app = createApp();
    const { device } = (await latchDevice(app)).page;
    const steppedUp = app.signInOn(device, app.clock.date());
    expect(await steppedUp.page.bind()).toMatchObject({ http: 200, alarm: false, answered: true });
    expect(await app.signInOn(device, null).page.bind()).toMatchObject({ http: 200, alarm: false });
  });

  test("ends with an authentication in its session, though the key is lost", async () => {
    const app = createApp();
    const desk = await latchDevice(app);
    desk.authenticate();
    await desk.rejectIntruder();
    expect(await app.signIn("alice", null).rejectIntruder()).toBeUndefined();
  });

  test("outlasts an authentication on another device, which is then exempt itself", async () => {
    const app = createApp();
    const desk = await latchDevice(app);
    const laptop = app.signIn();
    expect(await laptop.page.bind()).toMatchObject({ http: 200, alarm: false, answered: false });
    expect(await app.signInOn(desk.page.device, null).page.bind()).toMatchObject({ alarm: true });
    expect(await app.signIn("alice", null).check()).toEqual(LATCHED);
    expect(await app.signInOn(laptop.page.device, null).page.bind()).toMatchObject({ alarm: false });
  });

  test.each(["revokeDeviceKeys", "resetProfile", "deleteUser"] as const)(
    "outlasts %s and the key's 90 days",
    async (operation) => {
      const app = createApp();
      await latchDevice(app);
      await app.stillYou[operation]("alice");
      app.clock.advance(100 * DAY_MS);
      await app.stillYou.removeExpired();
      expect(await app.signIn("alice", null).check()).toEqual(LATCHED);
    },
  );

  test("is not set in observe mode", async () => {
    const app = createApp({ observe: true });
    await latchDevice(app);
    app.restart({ observe: false });
    expect(await app.signIn("alice", null).rejectIntruder()).toBeUndefined();
  });
});

describe("a key on a second origin", () => {
  const SECOND_ORIGIN = "https://admin.app.example";

  async function setUp() {
    const app = createApp({ origin: [ORIGIN, SECOND_ORIGIN] });
    const alice = app.signIn();
    await alice.page.bind();
    const second = new Page(alice.send, createDevice(), SECOND_ORIGIN);
    const endorsedKey = await getDeviceId(second.device);
    const endorse = (page = alice.page, claims = {}) =>
      page.sign("endorsement", { endorsedKey, endorsedOrigin: SECOND_ORIGIN, ...claims });
    return { app, alice, second, endorsedKey, endorse };
  }

  test("binds with the first key's endorsement, becomes known, and shares its latch", async () => {
    const { app, alice, second, endorse } = await setUp();
    expect(await second.bind()).toMatchObject({
      error: "wrong_key",
      endorseUrl: `${ORIGIN}/stillyou/endorse`,
    });
    expect(await second.bind({ endorsement: endorse() })).toMatchObject({ http: 200 });
    app.clock.advance(10 * MINUTE_MS);
    for (const page of [alice.page, second]) {
      await page.getSession();
      expect(await alice.check(page.signProof())).toMatchObject({ status: "owner" });
    }
    const later = new Page(app.signIn("alice", null).send, second.device, SECOND_ORIGIN);
    expect(await later.bind()).toMatchObject({ http: 200, alarm: false });
    await alice.page.decide("intruder");
    expect(await later.getSession()).toMatchObject({ alarm: true });
  });

  test("is endorsed by a known key in a session that has bound none", async () => {
    const { app, alice, second, endorse } = await setUp();
    const later = app.signInOn(alice.page.device, null);
    const page = new Page(later.send, second.device, SECOND_ORIGIN);
    expect(await page.bind()).toMatchObject({
      error: "needs_authentication",
      endorseUrl: expect.any(String),
    });
    await later.page.getSession();
    expect(await page.bind({ endorsement: endorse(later.page) })).toMatchObject({ http: 200 });
  });

  test("does not bind by an endorsement of the wrong signer, key, origin, session or age", async () => {
    const { app, alice, second, endorse } = await setUp();
    const [unbound, otherSession] = [new Page(alice.send), app.signInOn(alice.page.device, null).page];
    await Promise.all([unbound.getSession(), otherSession.getSession()]);
    const getError = async (endorsement: string) => (await second.bind({ endorsement })).error;
    expect(await getError(endorse(unbound))).toBe("wrong_key");
    expect(await getError(endorse(alice.page, { endorsedKey: "A".repeat(43) }))).toBe("wrong_key");
    expect(await getError(endorse(alice.page, { endorsedOrigin: ORIGIN }))).toBe("wrong_key");
    expect(await getError(endorse(otherSession))).toBe("wrong_session");
    expect(await getError(alice.page.signProof())).toBe("wrong_type");
    app.clock.advance(2 * MINUTE_MS);
    expect(await getError(endorse())).toBe("stale");
  });

  test("gets a frame that only the app's origins can embed or receive an endorsement from", async () => {
    const { alice, endorsedKey } = await setUp();
    const getFrame = (key: string, origin: string) =>
      alice.send(`endorse?${new URLSearchParams({ key, origin })}`);
    const frame = await getFrame(endorsedKey, SECOND_ORIGIN);
    expect(frame.headers.get("content-security-policy")).toMatch(
      `frame-ancestors ${ORIGIN} ${SECOND_ORIGIN}`,
    );
    expect(await frame.text()).toContain(`"endorsedKey":"${endorsedKey}"`);
    expect((await getFrame(endorsedKey, "https://other.example")).status).toBe(403);
    expect((await getFrame("</script>", SECOND_ORIGIN)).status).toBe(400);
  });
});

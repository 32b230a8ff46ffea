import { describe, expect, test } from "vitest";
import { memoryStore } from "../../js/src/testing.ts";
import { createApp, DAY_MS, MINUTE_MS, SECRET } from "./support/app.ts";
import { createProfile, getProfileBody, ORIGIN } from "./support/page.ts";

const NEW_SECRET = "another secret, of 32 or more characters";

describe("profiles", () => {
  test("are sealed, and the store holds no user's or session's id", async () => {
    const app = createApp();
    const { page } = await app.signInEnrolled();
    const { profile } = await page.bind();
    expect(getProfileBody(profile)).toBe("the profile of alice");
    const stored = JSON.stringify(await app.dumpRecords());
    for (const secret of [profile, "alice", "session-0"]) expect(stored).not.toContain(secret);
  });

  test("do not open in another user's row", async () => {
    const app = createApp();
    const [alice] = [await app.signInEnrolled("alice"), await app.signInEnrolled("bob")];
    const [one, other] = (await app.dumpRecords()).filter((entry) => entry.name === "profile");
    if (!one || !other) throw new Error("Two profiles should be stored.");
    await app.store.swap(one, { ...one, value: other.value });
    await app.store.swap(other, { ...other, value: one.value });
    expect(await alice.page.bind()).toMatchObject({ http: 503, error: "unavailable" });
  });

  test("conflict when two devices build on one, and the loser gets the winner's", async () => {
    const app = createApp();
    const desk = (await app.signInEnrolled()).page;
    const laptop = app.signIn().page;
    await laptop.bind();
    const { hash } = await laptop.upload(createProfile("laptop"));
    expect(await desk.decide("owner")).toMatchObject({ http: 200 });
    const conflict = await desk.upload(createProfile("desk"));
    expect([conflict.http, conflict.error, conflict.hash, getProfileBody(conflict.profile)]).toEqual([
      409,
      "conflict",
      hash,
      "laptop",
    ]);
    expect(await desk.decide("owner")).toMatchObject({ http: 200 });
    expect(await desk.upload(createProfile("both"))).toMatchObject({ http: 200 });
  });

  test("expire after 180 days without use, with the record of consent", async () => {
    const app = createApp();
    await Promise.all([app.signInEnrolled("alice"), app.signInEnrolled("bob")]);
    app.clock.advance(100 * DAY_MS);
    await app.signIn("bob").page.bind();
    app.clock.advance(100 * DAY_MS);
    await app.stillYou.removeExpired();
    expect(await app.stillYou.exportUser("alice")).toEqual({
      userId: "alice",
      profile: null,
      consents: [],
      sessions: [],
      devices: [],
      history: { summary: null, alarms: [], timeline: [] },
    });
    expect(getProfileBody((await app.signIn("bob").page.bind()).profile)).toBe("the profile of bob");
    await app.stillYou.close();
    expect(await app.store.users("profile", "", 10)).toHaveLength(1);
  });
});

describe("after a rotation of secrets", () => {
  test("use seals a profile anew, and nonces in flight still count", async () => {
    const app = createApp();
    const { page } = await app.signInEnrolled();
    app.restart({ secret: [NEW_SECRET, SECRET] });
    expect(await page.decide("owner")).toMatchObject({ http: 200 });
    await page.bind();
    app.restart({ secret: NEW_SECRET });
    expect(getProfileBody((await page.bind()).profile)).toBe("the profile of alice");
  });

  test("resealProfiles does the rest, and counts what it cannot open", async () => {
    const app = createApp({ secret: "a secret that has since been lost for good" });
    await app.signInEnrolled("carol");
    app.restart({ secret: SECRET });
    await Promise.all([app.signInEnrolled("alice"), app.signInEnrolled("bob")]);
    app.restart({ secret: [NEW_SECRET, SECRET] });
    expect(await app.stillYou.resealProfiles()).toEqual({ resealed: 2, unreadable: 1 });
    expect(await app.stillYou.resealProfiles()).toEqual({ resealed: 0, unreadable: 1 });
    app.restart({ secret: NEW_SECRET });
    expect(getProfileBody((await app.stillYou.exportUser("bob")).profile?.data)).toBe("the profile of bob");
  });

  test("a secret dropped too soon loses nothing, and is not an invitation to enroll", async () => {
    const app = createApp();
    const { page } = await app.signInEnrolled();
    app.restart({ secret: NEW_SECRET });
    expect(await page.bind()).toMatchObject({ http: 503, message: expect.stringContaining("old secret") });
    page.hash = null;
    expect(await page.upload(createProfile("somebody else"))).toMatchObject({ http: 503 });
    app.restart({ secret: [NEW_SECRET, SECRET] });
    expect(getProfileBody((await page.bind()).profile)).toBe("the profile of alice");
  });
});

describe("a user's data", () => {
  test("is exported whole, with each consent once, to the app and to the person", async () => {
    const app = createApp();
    const { page } = app.signIn();
    await page.bind({ consent: "notice-v1" });
    await page.upload(createProfile("typing"));
    app.clock.advance(MINUTE_MS);
    for (const consent of ["notice-v1", "notice-v2"]) await page.bind({ consent });
    await page.decide("owner");
    const exported = await app.stillYou.exportUser("alice");
    expect(exported).toMatchObject({
      consents: [
        { consent: "notice-v1", origin: ORIGIN, givenAt: "2026-01-05T09:00:00.000Z" },
        { consent: "notice-v2", origin: ORIGIN, givenAt: "2026-01-05T09:01:00.000Z" },
      ],
      profile: { data: createProfile("typing").toString("base64url"), expiresAt: "2026-07-04T09:00:00.000Z" },
      sessions: [{ status: "owner", authenticatedAt: "2026-01-05T09:00:00.000Z" }],
    });
    expect((await page.postRequest("export")).export).toEqual(exported);
  });

  test.each([
    ["deleteUser", 0],
    ["resetProfile", 1],
  ] as const)(
    "%s removes the profile and revokes every key until the next authentication",
    async (operation, consents) => {
      const app = createApp();
      await app.signInEnrolled("bob");
      const [old, fresh] = [await app.signInEnrolled(), app.signIn()];
      await fresh.page.bind();
      await app.stillYou[operation]("alice");
      expect(await app.stillYou.exportUser("alice")).toMatchObject({
        profile: null,
        consents: { length: consents },
      });
      expect(await old.check(old.page.signProof())).toMatchObject({ allowed: false });
      expect(await fresh.page.upload(createProfile("back again"))).toMatchObject({
        error: "needs_authentication",
      });
      expect(await fresh.page.bind()).toMatchObject({ error: "needs_authentication" });
      fresh.authenticate();
      expect(await fresh.page.bind()).toMatchObject({ http: 200, profile: null });
      expect((await app.stillYou.exportUser("bob")).profile).not.toBeNull();
    },
  );

  test("leaves only the deletion tag 6 minutes after deleteUser, and nothing after 30 days", async () => {
    const app = createApp();
    const { page } = app.signIn();
    const { user } = await page.bind();
    await app.stillYou.deleteUser("alice");
    app.clock.advance(6 * MINUTE_MS);
    await app.stillYou.removeExpired();
    const values = (await app.store.list(String(user))).map(({ value }) => JSON.parse(value));
    expect(values).toMatchObject([{ devices: [], latches: [], deletion: expect.any(String) }]);
    app.clock.advance(30 * DAY_MS);
    await app.stillYou.removeExpired();
    expect(await app.store.list(String(user))).toEqual([]);
  });

  test("stays deleted when a first upload was on its way", async () => {
    const inner = memoryStore();
    const swap: typeof inner.swap = async (previous, next) => {
      if (next.name === "profile") await remote.stillYou.deleteUser("alice");
      return inner.swap(previous, next);
    };
    const remote = createApp({ store: inner });
    const { page } = createApp({ store: { ...inner, swap } }).signIn();
    await page.bind();
    expect(await page.upload(createProfile("late"))).toMatchObject({ error: "deleted" });
    expect((await remote.stillYou.exportUser("alice")).profile).toBeNull();
  });

  test("is deleted by the person, who can start over while their other devices cannot put it back", async () => {
    const app = createApp();
    const [desk, laptop] = [await app.signInEnrolled(), app.signIn()];
    await laptop.page.bind();
    expect(await laptop.page.postRequest("delete")).toMatchObject({ http: 200 });
    expect(await app.stillYou.exportUser("alice")).toMatchObject({ profile: null, consents: [] });
    expect((await desk.page.upload(createProfile("again"))).http).not.toBe(200);
    expect(await laptop.page.upload(createProfile("again"))).toMatchObject({
      error: "conflict",
      profile: null,
      hash: null,
    });
    expect(await laptop.page.upload(createProfile("afresh"))).toMatchObject({ http: 200 });
  });
});

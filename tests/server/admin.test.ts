/** History and the admin methods, on each database. */

import { describe, expect, onTestFinished, test } from "vitest";
import type { Options, Page as ResultPage, Store } from "../../js/src/server/index.ts";
import { memoryStore } from "../../js/src/testing.ts";
import { type App, createApp, DAY_MS, MINUTE_MS, SECOND_MS, type SignedIn } from "./support/app.ts";
import { createDatabase, listDatabaseKinds, openStore } from "./support/databases.ts";
import { getDeviceId, ORIGIN } from "./support/page.ts";

/** Sends a decision every 10 s for `durationMs`. */
async function sendDecisions(
  app: App,
  { page }: SignedIn,
  durationMs: number,
  claims: object = {},
): Promise<void> {
  await page.getSession();
  await page.decide("owner", claims);
  for (let elapsedMs = 0; elapsedMs < durationMs; elapsedMs += 10 * SECOND_MS) {
    app.clock.advance(10 * SECOND_MS);
    await page.decide("owner", claims);
  }
}

async function readAllPages<Item>(
  readPage: (cursor?: string) => Promise<ResultPage<Item>>,
): Promise<Item[][]> {
  const pages = [await readPage()];
  for (let cursor = pages[0]?.nextCursor; cursor; cursor = pages.at(-1)?.nextCursor)
    pages.push(await readPage(cursor));
  return pages.map(({ items }) => items);
}

describe.each(listDatabaseKinds())("on %s", (kind) => {
  async function setUp(options: Partial<Options> = {}) {
    const { address, drop } = await createDatabase(kind);
    const app = createApp({ store: openStore(address), ...options });
    onTestFinished(() => app.stillYou.close().then(drop));
    return { app, admin: app.stillYou.admin };
  }

  test("an empty overview has a full series and no rates", async () => {
    const { admin } = await setUp();
    expect(await admin.getOverview()).toMatchObject({
      from: "2025-12-30T00:00:00.000Z",
      interval: "day",
      series: { length: 7 },
      promptFreeShare: null,
      alarmsPerHour: null,
      configuredFalseAlarmsPerHour: null,
      userCount: 0,
      enforcement: { mode: "default", defaultMode: "everybody" },
    });
  });

  test("the overview adds up what happened, in the hour that it did", async () => {
    const { app, admin } = await setUp({ observe: ({ userId }) => userId === "bob" });
    const [alice, bob] = [await app.signInEnrolled("alice"), await app.signInEnrolled("bob")];
    await sendDecisions(app, alice, 3 * MINUTE_MS, {
      falseAlarmsPerHour: 0.25,
      keysProgress: 1,
      automated: 4,
    });
    await alice.requireOwner(alice.page.signProof());
    await alice.page.post("check", alice.page.signProof());
    await alice.requireOwner(alice.page.signProof("unknown", { reason: "idle" }));
    await alice.requireOwner(alice.page.signProof("unknown", { reason: "made-up" }));
    await alice.page.decide("intruder");
    app.clock.advance(60 * MINUTE_MS);
    await bob.page.getSession();
    await bob.requireOwner(bob.page.signProof("unknown", { reason: "idle" }));
    await bob.page.decide("intruder");
    await app.signIn("carol").requireOwner();

    const overview = await admin.getOverview({ days: 1 });
    expect(overview).toMatchObject({
      totals: {
        sensitiveRequests: 5,
        passedByRecognition: 1,
        passedByAuthentication: 1,
        challenged: 2,
        observedChallenges: 1,
        activeHours: expect.closeTo(0.05),
        alarms: 2,
        observedAlarms: 1,
        monitoredSessions: 2,
        automatedSessions: 1,
        enrollments: 1,
      },
      challengeReasons: [
        { reason: "idle", count: 2 },
        { reason: "other", count: 1 },
      ],
      promptFreeShare: 0.25,
      alarmsPerHour: expect.closeTo(40),
      configuredFalseAlarmsPerHour: expect.closeTo(0.25),
      userCount: 2,
      enrolledUserCount: 1,
      lockCount: 1,
    });
    expect(overview.series.slice(-3)).toMatchObject([
      { start: "2026-01-05T08:00:00.000Z", sensitiveRequests: 0 },
      { sensitiveRequests: 3, alarms: 1 },
      { sensitiveRequests: 2, alarms: 1 },
    ]);
  });

  test("an alarm is explained, ended in a new session, answered and labelled", async () => {
    const { app, admin } = await setUp();
    const { page } = await app.signInEnrolled();
    app.clock.advance(12 * DAY_MS);
    for (let repeat = 0; repeat < 2; repeat += 1)
      await page.decide("intruder", { modality: "keys", riseSeconds: 14 });
    const cause =
      "Typing did not match the profile. Suspicion rose to the limit in 14 seconds. The profile was 12 days old.";
    const deviceId = await getDeviceId(page.device);
    const { items } = await admin.listLocks();
    expect(items).toMatchObject([
      { userId: "alice", deviceId, explanation: `${cause} The session is locked.` },
    ]);

    app.clock.advance(MINUTE_MS);
    const steppedUp = app.signInOn(page.device, app.clock.date()).page;
    await steppedUp.bind();
    await steppedUp.answer(true);
    expect((await admin.listLocks()).items).toEqual([]);
    expect((await admin.listAlarms({ userId: "alice" })).items).toMatchObject([
      {
        locked: false,
        endedBy: "authentication",
        wasMe: true,
        explanation: expect.stringMatching(/it was them\.$/),
      },
    ]);

    const id = items[0]?.id ?? "";
    const getCounts = async () => (await admin.getOverview()).totals;
    expect(await getCounts()).toMatchObject({ alarms: 1, falseAlarms: 1, trueAlarms: 0 });
    expect(await admin.labelAlarm(id, "true")).toMatchObject({ label: "true" });
    expect(await getCounts()).toMatchObject({ falseAlarms: 0, trueAlarms: 1 });
    expect((await admin.listAlarms({ label: "none" })).items).toEqual([]);
    expect((await admin.listAlarms({ label: "true" })).items).toHaveLength(1);
    await admin.labelAlarm(id, null);
    expect(await getCounts()).toMatchObject({ falseAlarms: 1, trueAlarms: 0 });
    expect(await admin.labelAlarm("missing", "true")).toBeNull();
  });

  test("a user is not shown as locked after a step-up that replaces the session", async () => {
    const { app, admin } = await setUp();
    const previous = await app.signInEnrolled();
    await previous.page.decide("intruder");
    app.clock.advance(MINUTE_MS);
    await app.signIn().page.bind();
    expect(await admin.getUser("alice")).toMatchObject({ locked: true });

    await app.signInOn(previous.page.device, app.clock.date()).page.bind();
    expect(await admin.getUser("alice")).toMatchObject({ locked: false });
    await app.stillYou.revokeDeviceKeys("alice");
    expect(await admin.getUser("alice")).toMatchObject({ locked: false });
    expect((await previous.rejectIntruder())?.status).toBe(401);
  });

  test("an operator unlocks a user, forgets a device, and is audited", async () => {
    const { app, admin } = await setUp();
    const [desk, laptop] = [await app.signInEnrolled(), await app.signInEnrolled()];
    const alarm = desk.page.signDecision("intruder");
    await desk.page.post("decision", alarm);
    expect(await admin.getUser("alice")).toMatchObject({
      locked: true,
      enforced: true,
      devices: [{ locked: false }, { locked: true, origin: ORIGIN }],
    });

    await admin.unlockUser("alice", { operator: "ops" });
    expect(await desk.page.post("decision", alarm)).toMatchObject({ error: "replayed", alarm: false });
    expect(await desk.check(desk.page.signProof())).toMatchObject({ allowed: true });
    expect(await app.signIn("alice", null).rejectIntruder()).toBeUndefined();
    expect((await admin.listAlarms()).items).toMatchObject([{ endedBy: "operator" }]);
    expect(app.getEvents("status")).toContainEqual(expect.objectContaining({ reason: "unlocked" }));

    const deviceId = await getDeviceId(desk.page.device);
    expect([
      await admin.forgetDevice("alice", deviceId),
      await admin.forgetDevice("alice", deviceId),
    ]).toEqual([true, false]);
    expect(await desk.check(desk.page.signProof())).toMatchObject({ allowed: false });
    expect(await laptop.check(laptop.page.signProof())).toMatchObject({ allowed: true });
    expect((await admin.listAuditLog()).items).toMatchObject([
      { action: "forget-device", operator: "app", userId: "alice", detail: deviceId },
      { action: "unlock", operator: "ops", userId: "alice" },
    ]);
  });

  test("a user's enrollment and timeline are shown, exported, and deleted with them", async () => {
    const { app, admin } = await setUp();
    const [alice] = [await app.signInEnrolled("alice"), await app.signInEnrolled("bob")];
    await sendDecisions(app, alice, 0, { keysProgress: 1, mouseProgress: 0.47 });
    await expect.poll(async () => (await admin.listTimeline("alice")).items[0]?.type).toBe("enrolled");
    await alice.page.decide("intruder");
    const summary = { keysProgress: 1, mouseProgress: 0.4, enrolledAt: expect.any(String) };
    expect(await admin.getUser("alice")).toMatchObject({ summary, profile: { sizeBytes: 29 } });
    const timeline = (await admin.listTimeline("alice")).items;
    expect(timeline.map(({ type }) => type)).toEqual([
      "alarm",
      "enrolled",
      "session-monitored",
      "device-added",
    ]);
    expect((await app.stillYou.exportUser("alice")).history).toMatchObject({
      summary,
      timeline,
      alarms: { length: 1 },
    });

    await app.stillYou.deleteUser("alice");
    expect((await admin.listUsers()).items).toMatchObject([{ userId: "bob" }]);
    expect(JSON.stringify(await admin.listAuditLog())).not.toContain("alice");
    expect((await app.stillYou.exportUser("alice")).history).toEqual({
      summary: null,
      alarms: [],
      timeline: [],
    });
    expect(await admin.getUser("carol")).toBeNull();
  });

  test("a challenge enters the timeline only of a user who has started the watch", async () => {
    const { app } = await setUp();
    await app.signIn("carol", null).requireOwner();
    await (await app.signInEnrolled("alice")).requireOwner();
    const readTimeline = async (userId: string) => (await app.stillYou.exportUser(userId)).history.timeline;
    await expect.poll(async () => (await readTimeline("alice"))[0]?.type).toBe("challenge");
    expect(await readTimeline("carol")).toEqual([]);
  });

  test("history expires after 30 days, and its rows are removed", async () => {
    const { app, admin } = await setUp();
    await (await app.signInEnrolled()).page.decide("intruder");
    await app.stillYou.exportUser("alice");
    const countRows = async ({ listAlarms, listTimeline, listAuditLog, getOverview } = admin) => [
      (await listAlarms()).items.length,
      (await listTimeline("alice")).items.length,
      (await listAuditLog()).items.length,
      (await getOverview({ days: 60 })).totals.alarms,
    ];
    app.clock.advance(29 * DAY_MS);
    expect(await countRows()).toEqual([1, 3, 1, 1]);
    app.clock.advance(2 * DAY_MS);
    expect(await countRows()).toEqual([0, 0, 0, 0]);
    await app.stillYou.removeExpired();
    app.restart({ keepHistoryFor: 60 * DAY_MS });
    expect(await countRows(app.stillYou.admin)).toEqual([0, 0, 0, 0]);
  });

  test("lists are paged without gaps, and ids stay text", async () => {
    const { app, admin } = await setUp();
    const userIds = ["%", "'; --", "<b>", "Al", "a_", "al/ice", "alé"];
    for (const userId of userIds) await (await app.signInEnrolled(userId)).page.decide("intruder");
    const getIds = (pages: { userId: string | null }[][]) =>
      pages.map((page) => page.map(({ userId }) => userId));
    const userPages = getIds(await readAllPages((cursor) => admin.listUsers({ cursor, limit: 3 })));
    expect(userPages).toEqual([userIds.slice(0, 3), userIds.slice(3, 6), userIds.slice(6)]);
    const alarmPages = getIds(await readAllPages((cursor) => admin.listAlarms({ cursor, limit: 4 })));
    expect(alarmPages.flat()).toEqual(userIds.toReversed());
    const matches = await readAllPages((cursor) => admin.listUsers({ cursor, prefix: "al", limit: 1 }));
    expect(getIds(matches)).toEqual([["al/ice"], ["alé"]]);
    expect((await admin.listUsers({ prefix: "\0" })).items).toEqual([]);
  });
});

describe("enforcement", () => {
  test("overrides the option, and reaches another server within 5 s", async () => {
    const app = createApp({ observe: true });
    const alice = await app.signInEnrolled();
    const { admin } = createApp({ store: app.store }).stillYou;
    for (const [mode, status] of [
      ["everybody", 401],
      ["observe", undefined],
      ["everybody", 401],
      ["default", undefined],
    ] as const) {
      await admin.setEnforcement({ mode });
      app.clock.advance(5 * SECOND_MS);
      expect((await alice.requireOwner())?.status).toBe(status);
    }
  });

  test("by percentage covers about that share, and only adds users as it grows", async () => {
    const { stillYou } = createApp();
    const listEnforced = async (percentage: number) => {
      await stillYou.admin.setEnforcement({ mode: "percentage", percentage });
      const userIds = [];
      for (let userId = 0; userId < 300; userId += 1) {
        const { allowed } = await stillYou.check({
          identity: { userId, sessionId: "s", authenticatedAt: null },
        });
        if (!allowed) userIds.push(userId);
      }
      return userIds;
    };
    const [none, few, half, all] = [
      await listEnforced(0),
      await listEnforced(10),
      await listEnforced(50),
      await listEnforced(100),
    ];
    expect([none, few, half, all].map(({ length }) => Math.round(length / 30))).toEqual([0, 1, 5, 10]);
    expect(half).toEqual(expect.arrayContaining(few));
  });
});

test("a store of the app's own keeps no history, and serves everything else", async () => {
  const { get, list, users, swap, remove, sweep, close } = memoryStore();
  const store: Store = { get, list, users, swap, remove, sweep, close };
  const app = createApp({ store });
  const alice = await app.signInEnrolled();
  expect(await alice.page.decide("intruder")).toMatchObject({ alarm: true });
  app.clock.advance(SECOND_MS);
  await alice.page.decide("intruder");
  expect((await app.stillYou.getMetrics()).body).toContain('stillyou_alarms_total{mode="enforced"} 1\n');
  await app.stillYou.admin.unlockUser("alice");
  expect(await alice.rejectIntruder()).toBeUndefined();
  expect((await app.stillYou.exportUser("alice")).history.alarms).toEqual([]);
  await expect(app.stillYou.admin.getOverview()).rejects.toThrow("keep history");
  await app.stillYou.close();
  expect(app.getEvents("store-failure")).toEqual([]);
});

/** What the app sees of the module: its events, its options and the helpers for tests. */

import { describe, expect, test, vi } from "vitest";
import { type Identity, type Options, toCaep } from "../../js/src/server/index.ts";
import { setStatus } from "../../js/src/testing.ts";
import { createApp, MINUTE_MS, SECRET } from "./support/app.ts";
import { ORIGIN, Page } from "./support/page.ts";

describe("events", () => {
  test("tell of each change of status, once, and map to CAEP where the risk changes", async () => {
    const app = createApp();
    const { page } = await app.signInEnrolled();
    for (const verdict of ["learning", "owner", "owner"]) await page.decide(verdict);
    await page.decide("intruder");
    expect(app.events).toMatchObject([
      { type: "status", previous: "unknown", status: "learning", userId: "alice", sessionId: "session-0" },
      { type: "status", previous: "learning", status: "owner" },
      { type: "status", previous: "owner", status: "intruder", at: app.clock.date() },
    ]);
    const [learning, , alarm] = app.events.map((event) => toCaep(event, { issuer: ORIGIN }));
    expect(learning).toBeUndefined();
    expect(alarm).toEqual({
      iss: ORIGIN,
      iat: app.clock.now() / 1000,
      jti: expect.any(String),
      sub_id: {
        format: "complex",
        user: { format: "iss_sub", iss: ORIGIN, sub: "alice" },
        session: { format: "opaque", id: app.events[0]?.sessionTag },
      },
      events: {
        "https://schemas.openid.net/secevent/caep/event-type/risk-level-change": {
          principal: "SESSION",
          current_level: "HIGH",
          previous_level: "LOW",
          risk_reason: "alarm",
          initiating_entity: "system",
          event_timestamp: app.clock.now() / 1000,
        },
      },
    });
    expect(
      app.events.map((event) => toCaep({ ...event, observe: true }, { issuer: ORIGIN })).filter(Boolean),
    ).toEqual([]);
  });

  test("harm no request when the listener fails", async () => {
    using log = vi.spyOn(console, "error").mockImplementation(() => {});
    const { page } = await createApp({ onEvent: () => Promise.reject(new Error("full")) }).signInEnrolled();
    expect(await page.decide("intruder")).toMatchObject({ http: 200, alarm: true });
    expect(log).toHaveBeenCalledOnce();
  });

  test("warn when authenticatedAt advances by itself, but not when it answers challenges", async () => {
    using warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    const app = createApp();
    const [asked, refreshed] = [app.signIn("alice"), app.signIn("bob")];
    for (let round = 0; round < 6; round += 1) {
      app.clock.advance(15 * MINUTE_MS);
      await asked.requireOwner();
      asked.authenticate();
      refreshed.authenticate();
      await Promise.all([asked.requireOwner(), refreshed.requireOwner()]);
    }
    expect(app.getEvents("warning")).toMatchObject([{ code: "authenticated_at_advancing", userId: "bob" }]);
    expect(warn).toHaveBeenCalledOnce();
  });

  test.each([new Date(Number.NaN), new Date("2100-01-01")])(
    "warn of the time %s, which is not fresh",
    async (at) => {
      using _ = vi.spyOn(console, "warn").mockImplementation(() => {});
      const app = createApp();
      const identity = { userId: 7, sessionId: "s", authenticatedAt: at };
      expect(await app.stillYou.check({ identity })).toMatchObject({ allowed: false });
      expect(app.getEvents("warning")).toMatchObject([{ code: "authenticated_at_invalid", userId: "7" }]);
    },
  );
});

describe("set-up", () => {
  test.each([
    { secret: "short" },
    { secret: undefined },
    { secret: [SECRET, ""] },
    { origin: "app.example" },
    { origin: "https://app.example/mail" },
    { origin: "https://*.example" },
    { origin: [] },
    { freshFor: "5m" },
    { keepProfilesFor: 180 },
    { identify: undefined },
    { observe: "true" },
    { learning: "false" },
    { proofCookie: 1 },
    { stepUpUrl: new URL("https://app.example/step-up") },
    { onEvent: {} },
    { store: "stillyou.sqlite" },
  ])("refuses %o and names the option", (options) => {
    expect(() => createApp(options as Partial<Options>)).toThrow(`\`${Object.keys(options)[0]}\``);
  });

  test.each([
    { userId: undefined },
    { sessionId: "" },
    { authenticatedAt: "2026-01-05" },
    { authenticatedAt: 1767603600 },
  ])("throws on an identity with %o", async (fault) => {
    const identity = { userId: "alice", sessionId: "s", authenticatedAt: null, ...fault } as Identity;
    await expect(createApp().stillYou.check({ identity })).rejects.toThrow(Object.keys(fault)[0]);
  });

  test("serves each listed origin with credentialed CORS, and no other", async () => {
    const admin = "https://admin.example";
    const alice = createApp({ origin: [ORIGIN, `${admin}/`] }).signIn();
    const sendPreflight = async (origin: string) => {
      const headers = { origin, "access-control-request-headers": "authorization,content-type", cookie: "" };
      const response = await alice.send("decision", { method: "OPTIONS", headers });
      return { status: response.status, ...Object.fromEntries(response.headers) };
    };
    expect(await sendPreflight(admin)).toMatchObject({
      status: 204,
      vary: "Origin",
      "access-control-allow-origin": admin,
      "access-control-allow-credentials": "true",
      "access-control-allow-headers": "authorization,content-type",
    });
    expect(await sendPreflight("https://evil.example")).not.toHaveProperty("access-control-allow-origin");
    expect(await new Page(alice.send, undefined, admin).bind()).toMatchObject({ http: 200 });
  });
});

test("setStatus holds a status, with its events, until the next authentication", async () => {
  const app = createApp();
  const alice = app.signIn();
  for (const status of ["intruder", "owner", "learning", "unknown"] as const) {
    await setStatus(app.stillYou, alice.identity, status);
    app.clock.advance(10 * MINUTE_MS);
    expect(await alice.check()).toMatchObject({ status, allowed: status === "owner" });
    expect(app.getEvents("status").at(-1)).toMatchObject({ status });
  }
  await setStatus(app.stillYou, alice.identity, "owner");
  alice.authenticate();
  expect(await alice.check()).toMatchObject({ status: "unknown" });
  await expect(setStatus(app.stillYou, alice.identity, "admin" as "owner")).rejects.toThrow("not admin");
});

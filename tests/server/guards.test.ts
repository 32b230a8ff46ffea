import { describe, expect, test, vi } from "vitest";
import type { Store } from "../../js/src/server/index.ts";
import { memoryStore } from "../../js/src/testing.ts";
import { createApp, MINUTE_MS, SECOND_MS } from "./support/app.ts";
import { ORIGIN, Page } from "./support/page.ts";

const NAVIGATION = { "sec-fetch-mode": "navigate" };

describe("requireOwner", () => {
  test("passes for 5 minutes after an authentication, with no page at all", async () => {
    const app = createApp();
    const alice = app.signIn();
    app.clock.advance(5 * MINUTE_MS - 1);
    expect(await alice.check()).toEqual({ status: "unknown", reason: "fresh-authentication", allowed: true });
    app.clock.advance(1);
    expect(await alice.check()).toEqual({
      status: "unknown",
      reason: "needs-authentication",
      allowed: false,
    });
  });

  test("takes the fresh period from freshFor", async () => {
    const app = createApp({ freshFor: 10 * SECOND_MS });
    const alice = app.signIn();
    expect(await alice.requireOwner()).toBeUndefined();
    app.clock.advance(10 * SECOND_MS);
    expect((await alice.requireOwner())?.status).toBe(401);
  });

  test("passes a proof of owner once", async () => {
    const alice = await createApp().signInEnrolled();
    const proof = alice.page.signProof("owner", { reason: "recognized" });
    expect(await alice.check(proof)).toEqual({ status: "owner", reason: "recognized", allowed: true });
    expect(await alice.check(proof)).toEqual({ status: "unknown", reason: "replayed", allowed: false });
  });

  test("passes proofs in any order, and after a later decision", async () => {
    const { page, requireOwner } = await createApp().signInEnrolled();
    const [first, second] = [page.signProof(), page.signProof()];
    const between = page.signDecision("owner");
    const third = page.signProof();
    expect(await requireOwner(third)).toBeUndefined();
    expect(await page.post("decision", between)).toMatchObject({ http: 200 });
    expect([await requireOwner(second), await requireOwner(first)]).toEqual([undefined, undefined]);
  });

  test("gives a bare cookie nothing while the owner is active", async () => {
    const alice = await createApp().signInEnrolled();
    await alice.page.decide("owner");
    for (const proof of [undefined, "", null]) {
      expect(await alice.check(proof)).toEqual({ status: "unknown", reason: "no-proof", allowed: false });
    }
    const thief = new Page(alice.send);
    await thief.getSession();
    expect(await alice.check(thief.signProof())).toMatchObject({ reason: "wrong_key", allowed: false });
  });

  test.each(["learning", "unknown"])("refuses a proof of %s, with the page's reason", async (status) => {
    const alice = await createApp().signInEnrolled();
    expect(await alice.check(alice.page.signProof(status, { reason: "idle" }))).toEqual({
      status,
      reason: "idle",
      allowed: false,
    });
  });

  test("refuses a proof that is stale, a plain decision, oversized or no text", async () => {
    const app = createApp();
    const { page, check } = await app.signInEnrolled();
    expect((await check(page.signDecision("owner"))).reason).toBe("wrong_type");
    expect((await check(page.signProof("owner", { padding: "x".repeat(4096) }))).reason).toBe("too_large");
    expect((await check([page.signProof()])).reason).toBe("malformed");
    const held = page.signProof();
    app.clock.advance(MINUTE_MS + 1);
    expect(await check(held)).toEqual({ status: "unknown", reason: "stale", allowed: false });
  });

  test("reads silence as unknown", async () => {
    const app = createApp();
    const alice = await app.signInEnrolled();
    await alice.page.decide("learning");
    expect((await alice.check()).status).toBe("learning");
    app.clock.advance(31 * SECOND_MS);
    expect(await alice.check()).toEqual({ status: "unknown", reason: "silence", allowed: false });
    await alice.rejectIntruder();
    expect(app.getEvents("status")).toMatchObject([
      { status: "learning" },
      { status: "unknown", reason: "silence" },
    ]);
  });

  test.each([URLSearchParams, FormData])(
    "finds the proof in a $name body, and leaves it readable",
    async (Form) => {
      const app = createApp();
      const alice = await app.signInEnrolled();
      const body = new Form();
      body.append("amount", "20");
      body.append("stillyou-proof", alice.page.signProof());
      const request = alice.request("/transfer", { method: "POST", body });
      expect(await app.stillYou.requireOwner(request)).toBeUndefined();
      expect((await request.formData()).get("amount")).toBe("20");
    },
  );

  test("challenges a broken form, and one over 16 MiB", async () => {
    const app = createApp();
    const alice = await app.signInEnrolled();
    const huge = new URLSearchParams({
      "stillyou-proof": alice.page.signProof(),
      text: "x".repeat(16 * 1024 * 1024),
    });
    const broken = { body: "--", headers: { "content-type": "multipart/form-data" } };
    for (const init of [broken, { body: huge }]) {
      const response = await app.stillYou.requireOwner(
        alice.request("/transfer", { method: "POST", ...init }),
      );
      expect(response?.status).toBe(401);
    }
  });

  test("can be tried in advance, which spends the proof", async () => {
    const { page } = await createApp().signInEnrolled();
    const proof = page.signProof();
    expect(await page.post("check", proof)).toMatchObject({ http: 200, allowed: true, status: "owner" });
    expect(await page.post("check", proof)).toMatchObject({ http: 200, allowed: false, reason: "replayed" });
    expect(await page.post("check", "")).toMatchObject({ http: 200, allowed: false, reason: "no-proof" });
  });
});

describe("rejectIntruder", () => {
  test("refuses only intruder", async () => {
    const alice = await createApp().signInEnrolled();
    for (const verdict of ["learning", "unknown", "owner"]) {
      await alice.page.decide(verdict);
      expect(await alice.rejectIntruder("junk")).toBeUndefined();
    }
    await alice.page.decide("intruder");
    expect((await alice.rejectIntruder())?.status).toBe(401);
  });

  test("leaves a proof for a requireOwner after it", async () => {
    const alice = await createApp().signInEnrolled();
    const proof = alice.page.signProof();
    expect([await alice.rejectIntruder(proof), await alice.requireOwner(proof)]).toEqual([
      undefined,
      undefined,
    ]);
  });

  test("passes somebody who is signed out, whom requireOwner challenges", async () => {
    const { stillYou } = createApp();
    expect(await stillYou.rejectIntruder(new Request(ORIGIN))).toBeUndefined();
    expect(await (await stillYou.requireOwner(new Request(ORIGIN)))?.json()).toMatchObject({
      reason: "signed-out",
    });
  });
});

describe.each(["requireOwner", "rejectIntruder"] as const)("a refusal by %s", (guard) => {
  async function getRefusal(options: Parameters<typeof createApp>[0], path: string, init?: RequestInit) {
    const app = createApp(options);
    const alice = await app.signInEnrolled();
    await alice.page.decide("intruder");
    const response = await app.stillYou[guard](alice.request(path, init));
    expect(app.events.at(-1)).toMatchObject({ type: "challenge", guard, status: "intruder", observe: false });
    return {
      status: response?.status,
      json: () => response?.json(),
      ...Object.fromEntries(response?.headers ?? []),
    };
  }

  test("is the challenge of RFC 9470, readable from the app's origins", async () => {
    const response = await getRefusal({ stepUpUrl: "/reauth" }, "/transfer", { headers: { origin: ORIGIN } });
    expect(response).toMatchObject({
      status: 401,
      "www-authenticate": expect.stringMatching(
        /^Bearer error="insufficient_user_authentication", .*max_age="0"$/,
      ),
      "cache-control": "no-store",
      "access-control-allow-origin": ORIGIN,
    });
    expect(await response.json()).toEqual({
      error: "insufficient_user_authentication",
      status: "intruder",
      reason: "alarm",
      stepUpUrl: "/reauth",
    });
  });

  test.each([NAVIGATION, { accept: "text/html,*/*" }])(
    "sends a navigation with %o to stepUpUrl",
    async (headers) => {
      const response = await getRefusal({ stepUpUrl: "/bestätigen" }, "/settings", { headers });
      expect(response).toMatchObject({ status: 303, location: `${ORIGIN}/best%C3%A4tigen` });
    },
  );

  test("is a challenge to a navigation if there is no stepUpUrl", async () => {
    expect(await getRefusal({}, "/settings", { headers: NAVIGATION })).toMatchObject({ status: 401 });
  });

  test("offers a way back that stays on this host, and none after a POST", async () => {
    const stepUpUrl = (returnTo = "none") => `/reauth#${returnTo}`;
    const getLocation = async (path: string, method: string) =>
      Reflect.get(await getRefusal({ stepUpUrl }, path, { method, headers: NAVIGATION }), "location");
    expect(await getLocation("/settings?tab=2", "GET")).toBe(`${ORIGIN}/reauth#/settings?tab=2`);
    expect(await getLocation("//evil.example/", "GET")).toBe(`${ORIGIN}/reauth#/evil.example/`);
    expect(await getLocation("/settings", "POST")).toBe(`${ORIGIN}/reauth#none`);
  });

  test("follows an alarm that travels with the request, which latches", async () => {
    const alice = createApp().signIn();
    await alice.page.bind();
    expect((await alice[guard](alice.page.signProof("intruder")))?.status).toBe(401);
    expect(await alice.page.getSession()).toMatchObject({ alarm: true });
  });
});

describe("if the store fails", () => {
  const createStoreWithGet = (get: Store["get"]): Store => ({ ...memoryStore(), get });
  const broken = createStoreWithGet(() => Promise.reject(new Error("password hunter2 was refused")));

  test("requireOwner challenges even a fresh session, rejectIntruder passes, and both report it", async () => {
    const app = createApp({ store: broken });
    const alice = app.signIn();
    expect(await (await alice.requireOwner())?.json()).toMatchObject({
      status: "unknown",
      reason: "store-failure",
    });
    expect(await alice.rejectIntruder()).toBeUndefined();
    const failure = {
      userId: "alice",
      error: { code: "failed", cause: { message: "password hunter2 was refused" } },
    };
    expect(app.getEvents("store-failure")).toMatchObject([failure, failure]);
  });

  test("the page gets a 503 without the driver's words", async () => {
    const reply = await createApp({ store: broken }).signIn().page.getSession();
    expect(reply).toEqual({ http: 503, error: "unavailable", message: "The store failed." });
  });

  test("it is logged to the console, once a minute, where there is no onEvent", async () => {
    using log = vi.spyOn(console, "error").mockImplementation(() => {});
    const alice = createApp({ store: broken, onEvent: undefined }).signIn();
    await Promise.all([alice.rejectIntruder(), alice.rejectIntruder()]);
    expect(log).toHaveBeenCalledOnce();
  });

  test("by hanging, the guards answer after 5 s", async ({ onTestFinished }) => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const app = createApp({ store: createStoreWithGet(() => new Promise(() => {})) });
    const passing = app.signIn().rejectIntruder();
    await vi.advanceTimersByTimeAsync(5 * SECOND_MS);
    expect(await passing).toBeUndefined();
    expect(app.events).toMatchObject([{ type: "store-failure", error: { code: "timeout" } }]);
  });

  test("observe mode still passes", async () => {
    expect(await createApp({ store: broken, observe: true }).signIn().requireOwner()).toBeUndefined();
  });
});

describe("in observe mode", () => {
  test("the guards pass that user alone, and say what they would have done", async () => {
    const app = createApp({ observe: async ({ userId }) => userId === "alice" });
    const [alice, bob] = [await app.signInEnrolled("alice"), await app.signInEnrolled("bob")];
    expect(await alice.page.decide("intruder")).toMatchObject({ observe: true, alarm: false });
    await alice.page.decide("unknown");
    app.events.length = 0;
    expect([await alice.requireOwner(), await alice.rejectIntruder()]).toEqual([undefined, undefined]);
    expect(app.events).toMatchObject([
      { type: "challenge", guard: "requireOwner", status: "intruder", observe: true },
      { type: "challenge", guard: "rejectIntruder", status: "intruder", observe: true },
    ]);
    expect((await bob.requireOwner())?.status).toBe(401);
  });

  test("alarms re-arm, and each is reported", async () => {
    const app = createApp({ observe: true });
    const alice = await app.signInEnrolled();
    for (const verdict of ["intruder", "intruder", "owner", "intruder"]) await alice.page.decide(verdict);
    const statuses = ["intruder", "intruder", "owner", "intruder"].map((status) => ({ status }));
    expect(app.getEvents("status")).toMatchObject(statuses);
    expect(await alice.check(alice.page.signProof())).toMatchObject({ status: "owner" });
  });

  test("for everybody, even somebody signed out passes", async () => {
    expect(await createApp({ observe: true }).stillYou.requireOwner(new Request(ORIGIN))).toBeUndefined();
  });

  test("an observed alarm locks nobody out once enforcement begins", async () => {
    const app = createApp({ observe: true });
    const alice = await app.signInEnrolled();
    await alice.page.decide("intruder");
    app.restart({ observe: false });
    expect(await alice.rejectIntruder()).toBeUndefined();
  });
});

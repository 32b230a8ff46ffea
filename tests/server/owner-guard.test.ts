/** What `requireOwner` accepts short of a proof of `owner`, and where it looks for a proof. */

import { describe, expect, test } from "vitest";
import { createApp, MINUTE_MS, SECOND_MS } from "./support/app.ts";
import { ORIGIN, Page } from "./support/page.ts";

describe("in the fresh period of a session with a key", () => {
  async function signInAndWait(delayMs: number) {
    const app = createApp();
    const alice = app.signIn();
    await alice.page.bind();
    app.clock.advance(delayMs);
    await alice.page.getSession();
    return { app, ...alice };
  }

  test("a bare cookie passes for 60 s", async () => {
    const { app, check } = await signInAndWait(MINUTE_MS - 1);
    expect(await check()).toMatchObject({ reason: "fresh-authentication", allowed: true });
    app.clock.advance(1);
    expect(await check()).toMatchObject({ reason: "no-proof", allowed: false });
  });

  test.each([
    [{ suspicion: 3.4, limit: 7 }, "fresh-authentication"],
    [{ suspicion: 3.5, limit: 7 }, "high-suspicion"],
    [{ suspicion: 4, limit: 9 }, "fresh-authentication"],
    [{ suspicion: 6 }, "high-suspicion"],
  ])("a later proof with %o gives %s", async (claims, reason) => {
    const { page, check } = await signInAndWait(2 * MINUTE_MS);
    const allowed = reason === "fresh-authentication";
    expect(await check(page.signProof("unknown", claims))).toEqual({ status: "unknown", reason, allowed });
  });

  test("a later proof must be from that key, and unspent", async () => {
    const { page, check, send } = await signInAndWait(2 * MINUTE_MS);
    const other = new Page(send);
    await other.getSession();
    const proof = page.signProof("learning");
    expect(await check(other.signProof("learning"))).toMatchObject({ reason: "wrong_key", allowed: false });
    expect([(await check(proof)).allowed, (await check(proof)).allowed]).toEqual([true, false]);
  });
});

describe("recognizedWithin", () => {
  test.each([
    [5 * MINUTE_MS, 5 * MINUTE_MS, true],
    [5 * MINUTE_MS + 1, 5 * MINUTE_MS, false],
    [null, 5 * MINUTE_MS, false],
    [undefined, 5 * MINUTE_MS, false],
    [0, undefined, false],
  ])("with an age of %s and a window of %s passes: %s", async (recognizedAge, recognizedWithin, allowed) => {
    const { stillYou, signInEnrolled } = createApp();
    const { page, identity, request } = await signInEnrolled();
    const createProof = () => page.signProof("unknown", { reason: "idle", recognizedAge });
    expect(await stillYou.check({ identity, proof: createProof(), recognizedWithin })).toEqual({
      status: "unknown",
      reason: allowed ? "recently-recognized" : "idle",
      allowed,
    });
    const guarded = request("/export", { headers: { "StillYou-Proof": createProof() } });
    expect((await stillYou.requireOwner(guarded, { recognizedWithin })) === undefined).toBe(allowed);
    const route = recognizedWithin ? `check?recognizedWithin=${recognizedWithin}` : "check";
    expect(await page.post(route, createProof())).toMatchObject({ allowed });
  });

  test("passes no bare cookie and no latched session", async () => {
    const { stillYou, signInEnrolled } = createApp();
    const { page, identity } = await signInEnrolled();
    await page.decide("owner", { recognizedAge: 0 });
    const input = { identity, recognizedWithin: MINUTE_MS };
    expect(await stillYou.check(input)).toMatchObject({ allowed: false });
    const proof = page.signProof("unknown", { recognizedAge: SECOND_MS });
    await page.decide("intruder");
    expect(await stillYou.check({ ...input, proof })).toMatchObject({ status: "intruder", allowed: false });
  });

  test.each([-1, "5m", Infinity, null])("rejects the value %s", async (value) => {
    const check = createApp().stillYou.check({ identity: null, recognizedWithin: value as number });
    await expect(check).rejects.toThrow("`recognizedWithin`");
  });
});

test.each([true, false])("the proof's cookie is read only if proofCookie is on: %s", async (proofCookie) => {
  const app = createApp();
  const { page, identity } = await app.signInEnrolled();
  app.restart({ proofCookie, identify: () => identity });
  expect((await page.getSession()).proofCookie).toBe(proofCookie ? "stillyou-proof" : undefined);
  const request = new Request(ORIGIN, {
    headers: { cookie: `a=b; stillyou-proof=${page.signProof()}; c=d` },
  });
  expect((await app.stillYou.requireOwner(request)) === undefined).toBe(proofCookie);
});

test.each([
  ["admin.example", "https://admin.example/step-up"],
  ["other.example", `${ORIGIN}/step-up`],
])("a relative stepUpUrl behind a proxy for %s redirects to %s", async (host, location) => {
  const { stillYou } = createApp({ origin: [ORIGIN, "https://admin.example"], stepUpUrl: "/step-up" });
  const headers = { "sec-fetch-mode": "navigate", "x-forwarded-host": host };
  const response = await stillYou.requireOwner(new Request("http://localhost:3000/settings", { headers }));
  expect(response?.headers.get("location")).toBe(location);
});

test("a BigInt user id names the same user as its digits", async () => {
  const app = createApp();
  await app.signIn(9007199254740993n).page.bind();
  expect((await app.stillYou.exportUser("9007199254740993")).consents).toHaveLength(1);
  expect((await app.stillYou.exportUser(9007199254740992n)).consents).toHaveLength(0);
});

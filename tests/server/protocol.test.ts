/** The optional parts of the protocol, and its tolerance of slow links and skewed clocks. */

import { describe, expect, test, vi } from "vitest";
import { createApp, DAY_MS, MINUTE_MS, SECOND_MS } from "./support/app.ts";
import { createDevice, createProfile, getDeviceId, getProfileBody, ORIGIN, Page } from "./support/page.ts";

const JSON_TYPE = { "content-type": "application/json" };

describe("a request", () => {
  test("may carry its message as JSON, and end its path in a slash", async () => {
    const { page } = await createApp().signInEnrolled();
    const body = JSON.stringify({ message: page.signProof() });
    expect(await page.post("check/", body, JSON_TYPE)).toMatchObject({ http: 200, allowed: true });
    expect(await page.post("check", '{"message":""}', JSON_TYPE)).toMatchObject({
      http: 200,
      allowed: false,
    });
  });

  test.each(["", "null", "[]", '{"message":1}', "{"])("with the JSON body %j is malformed", async (body) => {
    const { page } = createApp().signIn();
    expect(await page.post("check", body, JSON_TYPE)).toMatchObject({ http: 400, error: "malformed" });
  });

  test("is identified before its body is read", async () => {
    const pull = vi.fn();
    const body = new ReadableStream({ pull }, { highWaterMark: 0 });
    const init = {
      method: "POST",
      headers: { origin: ORIGIN, cookie: "", ...JSON_TYPE },
      body,
      duplex: "half",
    };
    expect(await createApp().signIn().page.request("profile", init)).toMatchObject({ error: "signed_out" });
    expect(pull).not.toHaveBeenCalled();
  });
});

describe("a nonce", () => {
  test("is accepted at 30 s by a server whose clock is 60 s ahead, and not for ever", async () => {
    const app = createApp();
    const { page, check } = await app.signInEnrolled();
    app.restart({ clock: { now: () => app.clock.now() + MINUTE_MS } });
    app.clock.advance(30 * SECOND_MS);
    expect(await check(page.signProof())).toMatchObject({ allowed: true });
    app.clock.advance(30 * SECOND_MS + 1);
    expect(await check(page.signProof())).toMatchObject({ reason: "stale" });
  });

  test("allows no replay on a slow server after a fast one has pruned the receipts", async () => {
    const app = createApp();
    const { page, check } = await app.signInEnrolled();
    const switchServer = (skewMs: number) => app.restart({ clock: { now: () => app.clock.now() + skewMs } });
    switchServer(MINUTE_MS);
    await page.getSession();
    const proof = page.signProof();
    switchServer(0);
    expect(await check(proof)).toMatchObject({ allowed: true });
    for (let step = 0; step < 12; step += 1) {
      app.clock.advance(30 * SECOND_MS);
      switchServer(MINUTE_MS);
      await page.getSession();
      await page.decide("unknown");
      switchServer(0);
      expect(await check(proof)).toMatchObject({ allowed: false });
    }
  });

  test("lasts 10 minutes in an upload, which is accepted once", async () => {
    const app = createApp();
    const { page } = await app.signInEnrolled();
    const upload = page.sign("profile", {
      base: page.hash,
      data: createProfile("slow", 2).toString("base64url"),
    });
    app.clock.advance(9 * MINUTE_MS);
    expect(await page.post("profile", upload)).toMatchObject({ http: 200 });
    expect(await page.post("profile", upload)).toMatchObject({ error: "replayed" });
    app.clock.advance(2 * MINUTE_MS);
    expect(await page.post("profile", upload)).toMatchObject({ error: "stale" });
  });
});

describe("a repeat page load", () => {
  test("gets no profile from bind if its cached one is current", async () => {
    const { page } = await createApp().signInEnrolled();
    const { hash } = page;
    const reply = await page.bind({ cached: hash });
    expect([reply.hash, "profile" in reply]).toEqual([hash, false]);
    expect(getProfileBody((await page.bind({ cached: "A".repeat(43) })).profile)).toBe(
      "the profile of alice",
    );
  });

  test("is told that it is bound, with no write, only while key, epoch and profile are current", async () => {
    const app = createApp();
    const alice = await app.signInEnrolled();
    const key = await getDeviceId(alice.page.device);
    const tab = alice.page.openTab();
    const isBound = async (keyId = key, hash = alice.page.hash ?? "") =>
      (await tab.request(`session?key=${keyId}&profile=${hash}`)).bound;
    const recordsBefore = await app.dumpRecords();
    expect(await isBound()).toBe(true);
    expect(await app.dumpRecords()).toEqual(recordsBefore);
    expect(await tab.decide("owner", { profile: alice.page.hash })).toMatchObject({ http: 200 });
    expect([await isBound(await getDeviceId(createDevice())), await isBound(key, "")]).toEqual([
      undefined,
      undefined,
    ]);

    const laptop = app.signIn().page;
    await laptop.bind();
    await laptop.upload(createProfile("newer"));
    expect([await isBound(), await isBound(key, laptop.hash ?? "")]).toEqual([undefined, undefined]);
    await alice.page.bind();
    expect(await isBound()).toBe(true);
    app.clock.advance(2 * DAY_MS);
    expect(await isBound(), "the profile's expiry is due for renewal").toBeUndefined();
    await alice.page.bind();
    alice.authenticate();
    expect(await isBound()).toBeUndefined();
  });
});

describe('the answer to "was that you?"', () => {
  async function stepUp() {
    const app = createApp();
    const alice = await app.signInEnrolled();
    await alice.page.decide("intruder");
    alice.authenticate();
    await alice.page.bind();
    return { app, alice, page: alice.page };
  }

  test.each([true, false])("stays %s for its epoch", async (wasMe) => {
    const { alice, page } = await stepUp();
    expect(await page.getSession()).not.toHaveProperty("wasMe");
    expect(await page.answer(wasMe)).toMatchObject({ http: 200, wasMe });
    expect(await page.answer(!wasMe)).toMatchObject({ http: 200, wasMe });
    expect(await page.openTab().getSession()).toMatchObject({ wasMe });
    alice.authenticate();
    expect(await page.getSession()).not.toHaveProperty("wasMe");
  });

  test("is refused from another key, after 30 s and after a further alarm", async () => {
    const { app, alice, page } = await stepUp();
    const other = new Page(alice.send);
    await other.getSession();
    expect(await other.answer(true)).toMatchObject({ error: "wrong_key" });
    app.clock.advance(30 * SECOND_MS + 1);
    expect(await page.answer(true)).toMatchObject({ error: "needs_authentication" });
    await page.decide("intruder");
    expect(await page.answer(true)).toMatchObject({ error: "latched" });
  });
});

describe("a deletion", () => {
  test("on another server shows in the answer to the next accepted decision", async () => {
    const app = createApp();
    const { page } = app.signIn();
    await page.bind();
    await page.decide("learning");
    const firstServer = app.stillYou;
    app.restart({});
    const { deletion } = await page.postRequest("delete");
    app.stillYou = firstServer;
    expect(await page.decide("learning")).toMatchObject({ http: 200, deletion });
  });

  test("keeps a second tab from storing a profile or a consent again", async () => {
    const app = createApp();
    const { page } = app.signIn();
    await page.bind();
    const secondTab = page.openTab();
    const { deletion } = await page.postRequest("delete");
    expect(await secondTab.bind({ deletion: null })).toMatchObject({ http: 409, error: "deleted", deletion });
    expect(await secondTab.upload(createProfile("again"), { deletion: null })).toMatchObject({
      error: "deleted",
    });
    expect(await app.stillYou.exportUser("alice")).toMatchObject({
      profile: null,
      consents: [],
      devices: [],
    });

    expect(await page.openTab().bind({ deletion })).toMatchObject({ http: 200 });
    await app.stillYou.deleteUser("alice");
    expect((await page.getSession()).deletion).not.toBe(deletion);
  });
});

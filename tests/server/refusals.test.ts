import { createHmac } from "node:crypto";
import * as fc from "fast-check";
import { beforeEach, describe, expect, test } from "vitest";
import type { RefusalCode } from "../../js/src/server/index.ts";
import { type App, createApp, MINUTE_MS, SECOND_MS, type SignedIn } from "./support/app.ts";
import { createDevice, createProfile, encodeJson, ORIGIN, Page, type Reply } from "./support/page.ts";

const SECOND_ORIGIN = "https://admin.example";

let app: App;
let alice: SignedIn;
let page: Page;

beforeEach(async () => {
  app = createApp({ origin: [ORIGIN, SECOND_ORIGIN] });
  alice = await app.signInEnrolled();
  page = alice.page;
});

/** The request gets this code and status and a sentence, is reported, and leaves every stored byte as it was. */
async function expectRefusal(code: RefusalCode, http: number, request: () => Promise<Reply>): Promise<Reply> {
  const before = await app.dumpRecords();
  expect(before).not.toEqual([]);
  const reply = await request();
  expect(reply).toMatchObject({ error: code, http, message: expect.stringMatching(/\w+ .*\.$/) });
  expect(app.events.at(-1)).toMatchObject({ type: "refusal", code });
  expect(await app.dumpRecords()).toEqual(before);
  return reply;
}

async function openSecondBrowser(): Promise<Page> {
  const other = new Page(alice.send);
  await other.getSession();
  other.hash = page.hash;
  return other;
}

describe("a decision is refused", () => {
  test.each(["owner", "intruder"])("as %s from a key other than the bound one", async (verdict) => {
    const other = await openSecondBrowser();
    await expectRefusal("wrong_key", 403, () => other.decide(verdict));
  });

  test("if it names the bound key but another signed it", async () => {
    const forged = (await openSecondBrowser()).signDecision("owner", {}, { jwk: page.device.jwk });
    await expectRefusal("bad_signature", 403, () => page.post("decision", forged));
  });

  test("if its payload was changed after signing", async () => {
    const [header, , signature] = page.signDecision("unknown").split(".");
    const [, payload] = page.signDecision("owner").split(".");
    await expectRefusal("bad_signature", 403, () =>
      page.post("decision", `${header}.${payload}.${signature}`),
    );
  });

  test("with the algorithm none", async () => {
    const unsigned = page.signDecision("owner", {}, { alg: "none" }).replace(/[^.]*$/, "");
    await expectRefusal("wrong_algorithm", 400, () => page.post("decision", unsigned));
  });

  test("with HS256 keyed by the public key", async () => {
    const input = page.signDecision("owner", {}, { alg: "HS256" }).replace(/\.[^.]*$/, "");
    const mac = createHmac("sha256", JSON.stringify(page.device.jwk)).update(input).digest("base64url");
    await expectRefusal("wrong_algorithm", 400, () => page.post("decision", `${input}.${mac}`));
  });

  test.each(["JWT", "stillyou-proof+jwt", undefined])("with the typ %s", async (typ) => {
    await expectRefusal("wrong_type", 400, () =>
      page.post("decision", page.signDecision("owner", {}, { typ })),
    );
  });

  test.each(["https://evil.example", SECOND_ORIGIN])("if it was signed for %s", async (origin) => {
    await expectRefusal("wrong_origin", 403, () => page.decide("owner", { origin }));
  });

  test("in another session of the same user and browser", async () => {
    const other = new Page(app.signIn().send, page.device);
    await other.bind();
    await expectRefusal("wrong_session", 409, () => other.post("decision", page.signDecision("owner")));
  });

  test("from an earlier epoch, and the answer names the new one", async () => {
    const { epoch } = await page.getSession();
    alice.authenticate();
    const reply = await expectRefusal("wrong_epoch", 409, () => page.decide("owner"));
    expect(reply.epoch).toEqual(expect.any(String));
    expect(reply.epoch).not.toBe(epoch);
  });

  test("before its key has bound in this epoch", async () => {
    alice.authenticate();
    await page.getSession();
    await expectRefusal("not_bound", 409, () => page.decide("owner"));
  });

  test("if it names a profile that the session was not given", async () => {
    await expectRefusal("wrong_profile", 409, () => page.decide("owner", { profile: "A".repeat(43) }));
  });

  test("if it names no profile though the session was given one", async () => {
    const later = app.signIn().page;
    await later.bind();
    await expectRefusal("wrong_profile", 409, () => later.decide("owner", { profile: null }));
  });

  test.each(["owner", "intruder"])("when %s is replayed", async (verdict) => {
    const decision = page.signDecision(verdict);
    expect(await page.post("decision", decision)).toMatchObject({ http: 200 });
    await expectRefusal("replayed", 409, () => page.post("decision", decision));
  });

  test("when it is replayed after its receipt has gone", async () => {
    const decision = page.signDecision("owner");
    await page.post("decision", decision);
    app.clock.advance(10 * MINUTE_MS);
    await page.getSession();
    await page.decide("unknown");
    await expectRefusal("stale", 409, () => page.post("decision", decision));
  });

  test("when it arrives after a later one of its tab", async () => {
    const earlier = page.signDecision("owner");
    await page.decide("unknown");
    await expectRefusal("reordered", 409, () => page.post("decision", earlier));
  });

  test("once its nonce is over 60 s old, and passes when signed again", async () => {
    app.clock.advance(60 * SECOND_MS + 1);
    await expectRefusal("stale", 409, () => page.decide("owner"));
    expect(await page.decide("owner")).toMatchObject({ http: 200 });
  });

  test("if the time in its nonce was moved on", async () => {
    app.clock.advance(2 * MINUTE_MS);
    const nonce = page.nonce.replace(/~\w+\./, `~${app.clock.now().toString(36)}.`);
    await expectRefusal("stale", 409, () => page.decide("owner", { nonce }));
  });

  test("if it is over 4 KiB", async () => {
    await expectRefusal("too_large", 413, () => page.decide("owner", { padding: "x".repeat(4096) }));
  });

  test("without reading an endless body", async () => {
    const body = new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(1024)) });
    const headers = { origin: ORIGIN, "content-type": "application/jose" };
    const init = { method: "POST", headers, body, duplex: "half" };
    await expectRefusal("too_large", 413, () => page.request("decision", init));
  });

  test("after 300 in a minute, which holds up neither a proof nor an alarm", async () => {
    for (let sent = 0; sent < 300; sent += 1) expect((await page.decide("owner")).http).toBe(200);
    await expectRefusal("too_frequent", 429, () =>
      page.openTab().post("decision", page.signDecision("owner")),
    );
    expect(await alice.requireOwner(page.signProof())).toBeUndefined();
    expect(await page.decide("intruder")).toMatchObject({ http: 200, alarm: true });
    app.clock.advance(MINUTE_MS);
    expect(await page.decide("unknown")).toMatchObject({ http: 200 });
  });

  test.each([
    { verdict: "admin" },
    { seq: -1 },
    { seq: "1" },
    { tab: "" },
    { reason: "<b>" },
    { suspicion: null },
  ])("with the claim %o, and the message names it", async (claims) => {
    const reply = await expectRefusal("malformed", 400, () => page.decide("owner", claims));
    expect(reply.message).toContain(`\`${Object.keys(claims)[0]}\``);
  });

  test("with a key that is not on the curve", async () => {
    const jwk = { ...page.device.jwk, y: createDevice().jwk.y };
    await expectRefusal("malformed", 400, () =>
      page.post("decision", page.signDecision("owner", {}, { jwk })),
    );
  });
});

describe("a request is refused", () => {
  test.each(["https://evil.example", "null", `${ORIGIN}.evil.example`])(
    "from the origin %s",
    async (origin) => {
      const reply = await expectRefusal("cross_site", 403, () =>
        page.post("decision", page.signDecision("owner"), { origin }),
      );
      expect(reply.nonce).toBeUndefined();
      await expectRefusal("cross_site", 403, () => page.request("session", { headers: { origin } }));
    },
  );

  test("if it is a POST with no origin", async () => {
    const init = {
      method: "POST",
      body: page.signDecision("owner"),
      headers: { "content-type": "application/jose" },
    };
    await expectRefusal("cross_site", 403, () => page.request("decision", init));
  });

  test("with a content type that a form can send", async () => {
    const headers = { "content-type": "text/plain" };
    await expectRefusal("wrong_content_type", 415, () =>
      page.post("decision", page.signDecision("owner"), headers),
    );
  });

  test("when nobody is signed in", async () => {
    await expectRefusal("signed_out", 401, () =>
      page.post("decision", page.signDecision("owner"), { cookie: "" }),
    );
  });

  test.each(["", "constructor", "decision//"])("to the route %j", async (route) => {
    await expectRefusal("not_found", 404, () => page.request(route));
  });

  test("with the wrong method", async () => {
    await expectRefusal("wrong_method", 405, () => page.request("profile"));
  });

  test("whatever junk it holds, and never with a 500", async () => {
    const before = await app.dumpRecords();
    const [header, payload, signature] = page.signDecision("owner").split(".");
    const part = fc.oneof(fc.string(), fc.jsonValue().map(encodeJson));
    const junk = fc.oneof(
      fc.string({ unit: "binary", minLength: 1 }),
      part.map((other) => `${other}.${payload}.${signature}`),
      part.map((other) => `${header}.${other}.${signature}`),
      fc.jsonValue().map((jwk) => page.signDecision("owner", {}, { jwk })),
      fc.jsonValue().map((nonce) => page.signDecision("owner", { nonce })),
    );
    const routes = fc.constantFrom("decision", "decision", "bind", "profile", "export", "delete");
    const property = fc.asyncProperty(routes, junk, async (route, body) => {
      expect([400, 403, 409, 413]).toContain((await page.post(route, body)).http);
      expect(await alice.check(body)).toMatchObject({ allowed: false });
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
    expect(await app.dumpRecords()).toEqual(before);
  });
});

describe("a key is refused", () => {
  test("when another has bound in this epoch, and gets no profile", async () => {
    alice.authenticate();
    await page.bind();
    const reply = await expectRefusal("wrong_key", 403, () => new Page(alice.send).bind());
    expect(Object.keys(reply)).not.toContain("profile");
  });

  test("5 minutes after the authentication", async () => {
    alice.authenticate();
    app.clock.advance(5 * MINUTE_MS);
    await expectRefusal("needs_authentication", 401, () => new Page(alice.send).bind());
  });

  test("in a session that has never authenticated", async () => {
    const silent = app.signIn();
    silent.identity.authenticatedAt = null;
    expect(await expectRefusal("needs_authentication", 401, () => silent.page.bind())).toMatchObject({
      epoch: null,
    });
  });

  test("when its bind message is replayed to fetch the profile again", async () => {
    const message = page.sign("bind");
    await page.post("bind", message);
    await expectRefusal("replayed", 409, () => page.post("bind", message));
  });
});

describe("a profile is refused", () => {
  const good = createProfile("more of alice");

  test.each([0, 3, 4, 5, 8, good.length - 1])("if it is cut to %i bytes", async (length) => {
    await expectRefusal("corrupt_profile", 422, () => page.upload(good.subarray(0, length)));
  });

  test("if any one byte of its body or checksum is damaged", async () => {
    for (let at = 5; at < good.length; at += 1) {
      const damaged = Buffer.from(good.map((byte, index) => (index === at ? byte ^ 1 : byte)));
      await expectRefusal("corrupt_profile", 422, () => page.upload(damaged));
    }
  });

  test("if its format is newer", async () => {
    await expectRefusal("newer_profile", 422, () => page.upload(createProfile("from the future", 3)));
  });

  test("one byte past 256 KiB", async () => {
    const createProfileOfSize = (bytes: number) => createProfile(new Uint8Array(bytes - 9));
    await expectRefusal("too_large", 413, () => page.upload(createProfileOfSize(256 * 1024 + 1)));
    expect(await page.upload(createProfileOfSize(256 * 1024))).toMatchObject({ http: 200 });
  });

  test("after 60 uploads in a minute", async () => {
    for (let sent = 0; sent < 60; sent += 1) await page.upload(createProfile(`version ${sent}`));
    await expectRefusal("too_frequent", 429, () => page.upload(good));
  });

  test("from a key other than the bound one", async () => {
    const other = await openSecondBrowser();
    await expectRefusal("wrong_key", 403, () => other.upload(good));
  });

  test("while the session is latched", async () => {
    await page.decide("intruder");
    await expectRefusal("latched", 403, () => page.upload(good));
  });

  test("in decisions-only mode, where decisions still count", async () => {
    app.restart({ learning: false });
    expect(await expectRefusal("learning_off", 403, () => page.upload(good))).toMatchObject({
      learning: false,
    });
    expect(await alice.requireOwner(page.signProof())).toBeUndefined();
  });
});

describe.each(["export", "delete"] as const)("a person's own %s is refused", (kind) => {
  test("without a fresh authentication, even to the owner", async () => {
    await page.decide("owner");
    await expectRefusal("needs_authentication", 401, () => page.postRequest(kind));
  });

  test("to a copied cookie inside the fresh period", async () => {
    alice.authenticate();
    await page.bind();
    const other = await openSecondBrowser();
    await expectRefusal("wrong_key", 403, () => other.postRequest(kind));
  });

  test("after an alarm inside the fresh period", async () => {
    alice.authenticate();
    await page.bind();
    await page.decide("intruder");
    await expectRefusal("latched", 403, () => page.postRequest(kind));
  });
});

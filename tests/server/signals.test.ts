/** Webhooks, metrics, the lapse of `owner`, and the work after a response. */

import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { type Options, toCaep, type WebhookPayload } from "../../js/src/server/index.ts";
import { listenOnFreePort } from "../support/http.ts";
import { createApp, DAY_MS, MINUTE_MS, SECOND_MS } from "./support/app.ts";
import { createDatabase, listDatabaseKinds, openStore } from "./support/databases.ts";
import { ORIGIN } from "./support/page.ts";

const WEBHOOK_SECRET = `whsec_${Buffer.alloc(32, 7).toString("base64")}`;

/** A receiver that verifies each signature, and answers with `status`. */
async function startReceiver() {
  const { server, port } = await listenOnFreePort();
  onTestFinished(() => server.close().closeAllConnections());
  const receiver = {
    status: 204,
    messages: [] as (WebhookPayload & { id: unknown })[],
    webhooks: [{ url: `http://127.0.0.1:${port}/hook`, secret: WEBHOOK_SECRET }],
  };
  server.on("request", async (request, response) => {
    const headers = request.headers as Record<string, string>;
    const payload = new Webhook(WEBHOOK_SECRET).verify(await text(request), headers) as WebhookPayload;
    receiver.messages.push({ ...payload, id: headers["webhook-id"] });
    response.writeHead(receiver.status, { location: "/elsewhere" }).end();
  });
  return receiver;
}

/** An app with a `waitUntil`, so that a test can wait for the work in the background. */
function createServerlessApp(options: Partial<Options>) {
  const work: Promise<unknown>[] = [];
  const app = createApp({ waitUntil: (promise) => void work.push(promise), ...options });
  const finishWork = () => Promise.all(work.splice(0));
  const serveRequest = () => app.stillYou.rejectIntruder(new Request(ORIGIN)).then(finishWork);
  return { app, finishWork, serveRequest };
}

describe("webhooks", () => {
  test("report an alarm, its end and its answer, each once", async () => {
    const receiver = await startReceiver();
    const { app, finishWork } = createServerlessApp({ webhooks: receiver.webhooks });
    const alice = await app.signInEnrolled();
    for (let repeat = 0; repeat < 2; repeat += 1) await alice.page.decide("intruder").then(finishWork);
    alice.authenticate();
    await alice.page.bind().then(finishWork);
    for (let repeat = 0; repeat < 2; repeat += 1) await alice.page.answer(false).then(finishWork);
    expect(receiver.messages).toMatchObject([
      {
        type: "alarm.raised",
        timestamp: "2026-01-05T09:06:00.000Z",
        data: { userId: "alice", locked: true },
      },
      { type: "alarm.ended", data: { endedBy: "authentication" } },
      { type: "alarm.answered", data: { wasMe: false } },
    ]);
    expect(new Set(receiver.messages.map(({ id }) => id)).size).toBe(3);
    expect(JSON.stringify(receiver.messages)).not.toContain(alice.identity.sessionId);
  });

  test.each(listDatabaseKinds())("survive a restart on %s, and two servers send each once", async (kind) => {
    const receiver = await startReceiver();
    const { address, drop } = await createDatabase(kind);
    onTestFinished(drop);
    const first = createApp({ store: openStore(address), webhooks: receiver.webhooks });
    receiver.status = 500;
    using _ = vi.spyOn(console, "warn").mockImplementation(() => {});
    await (await first.signInEnrolled()).page.decide("intruder");
    await first.stillYou.close();

    receiver.status = 200;
    first.clock.advance(5 * SECOND_MS);
    const startServer = () =>
      createApp({ store: openStore(address), webhooks: receiver.webhooks, clock: first.clock });
    await Promise.all(
      [startServer(), startServer()].map(({ stillYou }) => stillYou.ready().then(stillYou.close)),
    );
    expect(receiver.messages).toEqual([receiver.messages[0], receiver.messages[0]]);
  });

  test("follow no redirect, back off, and are abandoned after 10 attempts", async () => {
    const receiver = await startReceiver();
    receiver.status = 307;
    using _ = vi.spyOn(console, "warn").mockImplementation(() => {});
    const { app, serveRequest } = createServerlessApp({ webhooks: receiver.webhooks });
    await (await app.signInEnrolled()).page.decide("intruder");
    const attemptCounts = [];
    for (const delayMs of [0, 5 * SECOND_MS, 4 * MINUTE_MS, MINUTE_MS, ...Array(9).fill(DAY_MS)]) {
      app.clock.advance(delayMs);
      await serveRequest();
      attemptCounts.push(receiver.messages.length);
    }
    expect(attemptCounts).toEqual([1, 2, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10]);
    expect(app.getEvents("warning")[0]).toMatchObject({
      message: expect.stringMatching(/:\d+ failed: status 307/),
    });
    expect((await app.stillYou.getMetrics()).body).toContain('webhook_attempts_total{outcome="abandoned"} 1');
  });

  test.each([
    [{ url: "file:///tmp/hook", secret: WEBHOOK_SECRET }, "`url`"],
    [{ url: ORIGIN, secret: "whsec_c2hvcnQ=" }, "`secret`"],
    [{ url: ORIGIN, secret: WEBHOOK_SECRET.slice(6) }, "`secret`"],
  ])("refuse the target %o", (target, field) => {
    expect(() => createApp({ webhooks: [target] })).toThrow(field);
  });
});

test("the metrics count decisions, checks, alarms and refusals, and name no user", async () => {
  const app = createApp();
  const alice = await app.signInEnrolled();
  await alice.page.decide("owner");
  app.clock.advance(10 * SECOND_MS);
  await alice.requireOwner(alice.page.signProof("unknown", { reason: "alice" }));
  await alice.page.decide("intruder");
  await alice.page.post("decision", "junk");
  const { contentType, body } = await app.stillYou.getMetrics();
  expect(contentType).toContain("text/plain");
  expect(body.split("\n")).toEqual(
    expect.arrayContaining([
      'stillyou_decisions_total{verdict="owner"} 1',
      "stillyou_active_seconds_total 10",
      'stillyou_guard_checks_total{guard="requireOwner",outcome="refused",reason="other"} 1',
      'stillyou_alarms_total{mode="enforced"} 1',
      'stillyou_refusals_total{code="malformed"} 1',
    ]),
  );
  expect(body).not.toContain("alice");
});

describe("when an owner goes silent", () => {
  test("the CAEP level rises with no further request", async () => {
    const app = createApp();
    await (await app.signInEnrolled()).page.decide("owner");
    app.clock.advance(31 * SECOND_MS);
    await expect.poll(() => app.events, { timeout: 20_000 }).toHaveLength(2);
    const changes = app.events.flatMap((event) =>
      Object.values(toCaep(event, { issuer: ORIGIN })?.events ?? {}),
    );
    expect(changes).toMatchObject([
      { current_level: "LOW" },
      { current_level: "MEDIUM", risk_reason: "silence" },
    ]);
  });

  test("towards one server only, that server reports nothing", async () => {
    const app = createApp();
    const { page } = await app.signInEnrolled();
    await page.decide("owner");
    const firstServer = app.stillYou;
    app.restart({});
    app.clock.advance(20 * SECOND_MS);
    await page.decide("owner");
    app.clock.advance(20 * SECOND_MS);
    await firstServer.removeExpired();
    expect(app.events).toMatchObject([{ status: "owner" }]);
  });
});

test("the platform's waitUntil covers onEvent and the counters", async () => {
  const waitUntil = vi.fn();
  vi.stubGlobal(Symbol.for("@vercel/request-context"), { get: () => ({ waitUntil }) });
  onTestFinished(() => void vi.unstubAllGlobals());
  const listener = Promise.withResolvers<void>();
  const app = createApp({ onEvent: () => listener.promise });
  await app.signIn("alice", null).requireOwner();
  const work = Promise.all(waitUntil.mock.calls.flat()).then(() => "finished");
  const { admin } = createApp({ store: app.store }).stillYou;
  await admin.getOverview();
  expect(await Promise.race([work, "pending"])).toBe("pending");
  listener.resolve();
  await work;
  expect((await admin.getOverview()).totals.challenged).toBe(1);
});

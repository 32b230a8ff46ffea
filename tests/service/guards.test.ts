import type { RequestListener } from "node:http";
import { afterAll, afterEach, describe, expect, test } from "vitest";
import { sendRequest, startApp } from "./support/app.ts";
import {
  ADMIN_HEADERS,
  bindPage,
  createIdentity,
  NAVIGATION_HEADERS,
  nameIdentity,
  SETTINGS,
  startService,
} from "./support/service.ts";

const app = await startApp();
const service = await startService({
  STILLYOU_IDENTIFY_URL: app.identifyUrl,
  STILLYOU_IDENTIFY_TIMEOUT_MS: "2000",
  STILLYOU_STEP_UP_URL: "/step-up?next={returnTo}",
});
const requireOwnerUrl = `${service.url}/guard/require-owner`;

afterEach(() => {
  app.identifyOverride = undefined;
});
afterAll(async () => {
  app[Symbol.dispose]();
  await service.disposeAsync();
});

describe("the guards", () => {
  test.each(["GET", "HEAD", "POST", "DELETE", "OPTIONS"])("answer the method %s", async (method) => {
    const passed = await fetch(requireOwnerUrl, { method, headers: app.signIn().headers });
    expect([passed.status, passed.headers.get("stillyou-reason")]).toEqual([204, "fresh-authentication"]);
    const refused = await fetch(requireOwnerUrl, { method });
    expect([refused.status, refused.headers.get("stillyou-reason")]).toEqual([401, "signed-out"]);
    expect((await fetch(`${service.url}/guard/reject-intruder`, { method })).status).toBe(204);
  });

  test.each([
    ["/settings?tab=1", "%2Fsettings%3Ftab%3D1"],
    ["//other.example/", "%2Fother.example%2F"],
    [`/${"x".repeat(2000)}`, "%2F"],
  ])("refuse a navigation with 401 and a local path to return to (%#)", async (uri, next) => {
    const headers = { ...NAVIGATION_HEADERS, "x-forwarded-method": "GET", "x-forwarded-uri": uri };
    expect(await sendRequest(requireOwnerUrl, headers, "")).toMatchObject({
      status: 401,
      headers: { location: `/step-up?next=${next}` },
    });
  });

  test("take recognizedWithin from the path, and never from the query, which a proxy may copy", async () => {
    const identity = createIdentity();
    await using strict = await startService({ STILLYOU_FRESH_FOR_MS: "0" });
    const page = await bindPage(strict.url, nameIdentity(identity));
    const getStatus = async (suffix: string) => {
      const proof = page.signProof("unknown", {
        reason: "idle",
        recognizedAge: 60_000,
        suspicion: 0,
        limit: 10,
      });
      return (
        await sendRequest(`${strict.url}/guard/require-owner${suffix}`, {
          ...nameIdentity(identity),
          "stillyou-proof": proof,
        })
      ).status;
    };
    expect(await getStatus("?recognizedWithin=300000")).toBe(401);
    expect(await getStatus("/recognized-within/30000")).toBe(401);
    expect(await getStatus("/recognized-within/300000")).toBe(204);
    expect(await getStatus("/recognized-within/soon")).toBe(404);
  });
});

describe("the identify URL", () => {
  test("receives Cookie and Authorization, and no other header of the request", async () => {
    const received = Promise.withResolvers<object>();
    app.identifyOverride = (request, response) => {
      received.resolve(request.headers);
      response.writeHead(401).end();
    };
    await sendRequest(requireOwnerUrl, { cookie: "a=1", authorization: "Bearer b", "x-user": "c" });
    expect(await received.promise).toEqual({
      cookie: "a=1",
      authorization: "Bearer b",
      accept: "application/json",
      connection: "keep-alive",
      host: `127.0.0.1:${app.port}`,
    });
  });

  test.each([
    { userId: 7, sessionId: 8, authenticatedAt: null },
    { userId: "é", sessionId: "s", authenticatedAt: "2026-01-05T09:00:00.123456+01:00", name: "ignored" },
  ])("may answer %j", async (identity) => {
    app.identifyOverride = (_, response) => response.end(JSON.stringify(identity));
    expect((await sendRequest(`${service.url}/stillyou/session`)).status).toBe(200);
  });

  const answerWith =
    (fields: object): RequestListener =>
    (_, response) =>
      response.end(JSON.stringify({ ...createIdentity(), ...fields }));

  test.each<[string, RequestListener, string]>([
    ["an error", (_, response) => response.writeHead(500).end(), "answered 500"],
    ["a redirect", (_, response) => response.writeHead(302, { location: "/sign-in" }).end(), "answered 302"],
    ["a closed connection", (request) => request.socket.destroy(), "failed"],
    ["a body that never ends", (_, response) => response.write("{"), "failed"],
    ["a large body", answerWith({ padding: "x".repeat(100_000) }), "failed"],
    ["HTML", (_, response) => response.end("<html>"), "is not JSON"],
    ["no userId", answerWith({ userId: undefined }), "userId is missing"],
    ["an imprecise userId", answerWith({ userId: 2 ** 60 }), "userId must be"],
    [
      "a time with no zone",
      answerWith({ authenticatedAt: "2026-01-05T09:00:00" }),
      "authenticatedAt must be",
    ],
    ["a time in seconds", answerWith({ authenticatedAt: 1_767_600_000 }), "authenticatedAt must be"],
  ])("gives 503 for %s", async (_name, listener, message) => {
    app.identifyOverride = listener;
    const paths = ["/guard/require-owner", "/guard/reject-intruder", "/stillyou/session"];
    for (const { status, body } of await Promise.all(paths.map((path) => sendRequest(service.url + path)))) {
      expect(status).toBe(503);
      expect(JSON.parse(body)).toEqual({ error: "unavailable", message: expect.stringContaining(message) });
    }
  });

  test("is called again if it closes a reused connection", async () => {
    const { headers } = app.signIn();
    await sendRequest(requireOwnerUrl, headers);
    app.identifyOverride = (request) => {
      app.identifyOverride = undefined;
      request.socket.destroy();
    };
    expect((await sendRequest(requireOwnerUrl, headers)).status).toBe(204);
  });
});

describe("a named identity", () => {
  test("is accepted with the service token", async () => {
    expect((await sendRequest(requireOwnerUrl, nameIdentity(createIdentity()))).status).toBe(204);
    expect((await sendRequest(requireOwnerUrl, nameIdentity(null))).status).toBe(401);
  });

  test.each(["", "Bearer ", "Bearer wrong", ADMIN_HEADERS.authorization])(
    "is refused with %j",
    async (authorization) => {
      const headers = { ...nameIdentity(createIdentity()), authorization };
      for (const url of [requireOwnerUrl, `${service.url}/stillyou/session`])
        expect((await sendRequest(url, headers)).status).toBe(403);
    },
  );

  test("is refused if no service token is set", async () => {
    await using tokenless = await startService({
      STILLYOU_IDENTIFY_URL: app.identifyUrl,
      STILLYOU_SERVICE_TOKEN: "",
    });
    for (const authorization of ["", "Bearer undefined", `Bearer ${SETTINGS.STILLYOU_SERVICE_TOKEN}`]) {
      const headers = { ...nameIdentity(createIdentity()), authorization };
      expect((await sendRequest(`${tokenless.url}/guard/require-owner`, headers)).status).toBe(403);
    }
  });
});

test("the log has alarms and failures, and no credential", async () => {
  const { identity, headers } = app.signIn();
  const page = await bindPage(service.url, headers);
  const proof = page.signProof("intruder");
  app.identifyOverride = (_, response) =>
    response.end(JSON.stringify({ ...identity, sessionId: [identity.sessionId] }));
  await sendRequest(requireOwnerUrl, headers);
  app.identifyOverride = undefined;
  await sendRequest(requireOwnerUrl, { ...headers, "stillyou-proof": proof });

  await expect
    .poll(service.readLog)
    .toContainEqual(
      expect.objectContaining({ event: "challenge", status: "intruder", userId: identity.userId }),
    );
  expect(service.readLog()).toContainEqual(
    expect.objectContaining({ level: "error", event: "request-failed" }),
  );
  const { STILLYOU_ORIGIN: _, ...secrets } = SETTINGS;
  for (const credential of [
    identity.sessionId,
    headers.cookie.split("=")[1],
    proof,
    ...Object.values(secrets),
  ])
    expect(JSON.stringify(service.program.output)).not.toContain(credential);
});

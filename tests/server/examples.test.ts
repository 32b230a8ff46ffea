/** The adapters, through the examples and the built package. tests/packaging builds the Next.js example. */

import { Auth, type AuthConfig, customFetch } from "@auth/core";
import express, { type Express } from "express";
import { Hono } from "hono";
import { TOTP } from "otpauth";
import pg from "pg";
import { createStillYou } from "stillyou/express";
import { createStillYou as createHonoStillYou } from "stillyou/hono";
import { memoryStore, setStatus } from "stillyou/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createCallbacks, getIdentity, params } from "../../examples/authjs/auth.ts";
import { createApp as createExpressApp } from "../../examples/express/app.ts";
import { createAuthRoutes } from "../../examples/express/totp.ts";
import { createApp as createHonoApp } from "../../examples/hono/app.ts";
import { startBackend } from "../../examples/operations/backend.ts";
import { listenOnFreePort } from "../support/http.ts";
import { MINUTE_MS, SECRET } from "./support/app.ts";
import { createDatabase, listDatabaseKinds } from "./support/databases.ts";
import { createProfile, encodeJson, getProfileBody, ORIGIN, Page } from "./support/page.ts";

const createOptions = () => ({ secret: SECRET, origin: ORIGIN, store: memoryStore() });
const createIdentity = () => ({ userId: "alice", sessionId: "desk", authenticatedAt: new Date() });
const createForm = (fields: Record<string, string>) => ({
  method: "POST",
  body: new URLSearchParams(fields),
});

/** A `fetch` that keeps cookies and follows no redirect. */
function createBrowser(base: string, send: (request: Request) => Promise<Response>) {
  const jar = new Map<string, string>();
  return async (path: string, init: RequestInit = {}) => {
    const headers = { cookie: [...jar.values()].join("; "), ...init.headers };
    const response = await send(new Request(base + path, { ...init, headers, redirect: "manual" }));
    for (const cookie of response.headers.getSetCookie())
      jar.set(cookie.split("=")[0] ?? "", cookie.split(";")[0] ?? "");
    return response;
  };
}

async function serveAndBrowse(app: Express) {
  const { server, port } = await listenOnFreePort();
  server.on("request", app);
  onTestFinished(() => server.close().closeAllConnections());
  const visit = createBrowser(`http://127.0.0.1:${port}`, fetch);
  return { visit, page: new Page((route, init) => visit(`/stillyou/${route}`, init)) };
}

function advanceSystemTime(ms: number): void {
  vi.setSystemTime(Date.now() + ms);
  onTestFinished(() => void vi.useRealTimers());
}

describe("Express", () => {
  test("with express-session, from sign-in through an alarm to a step-up", async () => {
    const verifyPasskey = async (body: unknown) => Reflect.get(Object(body), "passkeyOf") ?? null;
    const { visit, page } = await serveAndBrowse(createExpressApp({ ...createOptions(), verifyPasskey }).app);
    expect(await page.getSession()).toMatchObject({ error: "signed_out" });
    await visit("/sign-in", createForm({ passkeyOf: "alice" }));
    await page.bind();
    expect(await page.upload(createProfile("x".repeat(200_000)))).toMatchObject({ http: 200 });

    advanceSystemTime(6 * MINUTE_MS);
    await page.getSession();
    const challenge = await visit("/api/transfer", createForm({ amount: "20" }));
    expect(challenge.headers.get("www-authenticate")).toContain("insufficient_user_authentication");
    const inField = createForm({ amount: "20", "stillyou-proof": page.signProof() });
    expect(await (await visit("/api/transfer", inField)).json()).toEqual({ sent: "20" });
    const inHeader = { ...createForm({ amount: "30" }), headers: { "StillYou-Proof": page.signProof() } };
    expect(await (await visit("/api/transfer", inHeader)).json()).toEqual({ sent: "30" });
    expect((await visit("/api/inbox")).status).toBe(200);

    await page.decide("intruder");
    await visit("/step-up", createForm({ passkeyOf: "mallory" }));
    expect((await visit("/api/inbox")).status).toBe(401);
    advanceSystemTime(MINUTE_MS);
    await visit("/step-up", createForm({ passkeyOf: "alice" }));
    expect((await visit("/api/transfer", createForm({ amount: "20" }))).status).toBe(200);
    expect(await page.bind()).toMatchObject({ http: 200, alarm: false });
  });

  test("with a password and TOTP, a browser is monitored from its first code until a reset", async () => {
    const { app, stillYou } = createExpressApp({ ...createOptions(), verifyPasskey: async () => null });
    const totp = new TOTP();
    const spentSteps = new Set<number>();
    const accounts = {
      verifyPassword: async () => "alice",
      resetPassword: async () => "alice",
      beginTotpAttempt: async () => totp.secret.base32,
      spendTotpStep: async (_: string, step: number) =>
        !spentSteps.has(step) && Boolean(spentSteps.add(step)),
    };
    const { visit, page } = await serveAndBrowse(app.use(createAuthRoutes(accounts, stillYou)));
    const post = async (path: string, code = "") =>
      (await visit(`/password/${path}`, createForm({ code }))).status;
    const signInAndBind = () => post("sign-in").then(() => page.bind());

    expect(await signInAndBind()).toMatchObject({ error: "needs_authentication" });
    const code = totp.generate();
    expect([
      await post("step-up", "12345"),
      await post("step-up", code),
      await post("step-up", code),
    ]).toEqual([403, 204, 403]);
    await page.bind();
    expect(await signInAndBind()).toMatchObject({ http: 200, epoch: null });
    await page.decide("intruder");
    await post("sign-in");
    expect((await visit("/api/inbox")).status).toBe(401);
    advanceSystemTime(MINUTE_MS);
    await post("step-up", totp.generate());
    expect(await page.bind()).toMatchObject({ alarm: false, answered: true });
    await post("reset");
    expect(await signInAndBind()).toMatchObject({ error: "needs_authentication" });
  });

  test.each([
    ["no parser", []],
    ["express.text", [express.text({ type: "*/*" })]],
    ["express.json", [express.json()]],
    ["express.raw", [express.raw({ type: "*/*" })]],
  ])("behind %s takes messages, and refuses one too large", async (_, parsers) => {
    const identity = createIdentity();
    const stillYou = createStillYou({ ...createOptions(), identify: () => identity });
    const { page } = await serveAndBrowse(express().use("/stillyou", ...parsers, stillYou.handle));
    await page.bind();
    const headers = { origin: ORIGIN, "content-type": "application/jose" };
    const chunked = {
      method: "POST",
      headers,
      body: new Blob(["x".repeat(50_000)]).stream(),
      duplex: "half",
    };
    expect(await page.request("decision", chunked)).toMatchObject({ http: 413 });
    const asJson = JSON.stringify({ message: page.signDecision("owner") });
    expect(await page.post("decision", asJson, { "content-type": "application/json" })).toMatchObject({
      http: 200,
    });
    await page.upload(createProfile("typing"));
    expect(getProfileBody((await page.bind()).profile)).toBe("typing");
  });

  test("passes an error in identify to the app's error handler", async () => {
    const stillYou = createStillYou({
      ...createOptions(),
      identify: () => Promise.reject(new Error("no sessions")),
    });
    const report: express.ErrorRequestHandler = (error, _req, res, _next) =>
      res.status(502).send(error.message);
    const { visit } = await serveAndBrowse(express().use(stillYou.rejectIntruder, report));
    expect(await (await visit("/")).text()).toBe("no sessions");
  });
});

test.each([false, true])("Hono guards a form; read by earlier middleware: %s", async (readFirst) => {
  const identity = createIdentity();
  const outer = new Hono();
  if (readFirst) outer.use((c, next) => c.req.text().then(next));
  outer.route("/", createHonoApp({ ...createOptions(), freshFor: 0, findSession: () => identity }).app);
  const page = new Page(async (route, init) => outer.request(`/stillyou/${route}`, init));
  await page.bind();
  const transfer = createForm({ amount: "20", "stillyou-proof": page.signProof() });
  expect(await (await outer.request("/api/transfer", transfer)).json()).toEqual({ sent: "20" });
  expect(await (await outer.request("/api/transfer", transfer)).json()).toMatchObject({ reason: "replayed" });
  const broken = { method: "POST", body: "--", headers: { "content-type": "multipart/form-data" } };
  expect((await outer.request("/api/transfer", broken)).status).toBe(401);
});

test.each(["Express", "Hono"])("%s takes recognizedWithin, and mounts the admin API", async (framework) => {
  const identity = createIdentity();
  const settings = {
    ...createOptions(),
    freshFor: 0,
    identify: () => identity,
    admin: { authorize: () => "ops" },
  };
  const startExpress = async () => {
    const { handle, handleAdmin, requireOwner } = createStillYou(settings);
    const app = express().use(express.json()).use("/stillyou", handle).use("/admin", handleAdmin);
    app.post("/report", requireOwner({ recognizedWithin: MINUTE_MS }), (_, res) => res.sendStatus(204));
    return (await serveAndBrowse(app)).visit;
  };
  const startHono = async () => {
    const { handle, handleAdmin, requireOwner } = createHonoStillYou(settings);
    const app = new Hono().all("/stillyou/*", handle).all("/admin/*", handleAdmin);
    app.post("/report", requireOwner({ recognizedWithin: MINUTE_MS }), (c) => c.body(null, 204));
    return createBrowser(ORIGIN, async (request) => app.fetch(request));
  };
  const visit = await (framework === "Express" ? startExpress() : startHono());
  const page = new Page((route, init) => visit(`/stillyou/${route}`, init));
  await page.bind();
  const getStatus = async (recognizedAge: number) => {
    const headers = { "StillYou-Proof": page.signProof("unknown", { recognizedAge }) };
    return (await visit("/report", { method: "POST", headers })).status;
  };
  expect([await getStatus(MINUTE_MS), await getStatus(2 * MINUTE_MS)]).toEqual([204, 401]);
  const init = {
    method: "POST",
    body: '{"mode":"observe"}',
    headers: { "content-type": "application/json" },
  };
  expect((await visit("/admin/api/enforcement", init)).status).toBe(200);
  expect(await getStatus(2 * MINUTE_MS)).toBe(204);
});

describe("Auth.js", () => {
  /** Signs in through a stand-in OpenID provider at which the person last authenticated this long ago. */
  async function signIn(secondsAgo: number | undefined) {
    const issuer = "https://id.example";
    const now = Math.floor(Date.now() / 1000);
    const authTime = secondsAgo === undefined ? undefined : now - secondsAgo;
    const claims = { iss: issuer, aud: "app", sub: "alice", iat: now, exp: now + 60, auth_time: authTime };
    const endpoints = ["authorization", "token", "userinfo"].map((name) => [
      `${name}_endpoint`,
      `${issuer}/${name}`,
    ]);
    const tokens = {
      token_type: "bearer",
      access_token: "a",
      id_token: `${encodeJson({ alg: "RS256" })}.${encodeJson(claims)}.AA`,
    };
    const provider = {
      ...({ id: "id", name: "id", type: "oidc", issuer, clientId: "app", clientSecret: "s" } as const),
      authorization: { params },
      [customFetch]: async (url: unknown) =>
        Response.json(String(url).endsWith("/token") ? tokens : { issuer, ...Object.fromEntries(endpoints) }),
    };
    const config: AuthConfig = {
      secret: SECRET,
      trustHost: true,
      basePath: "/auth",
      callbacks: createCallbacks({ hasAdapter: false }),
      providers: [provider],
    };
    const visit = createBrowser(`${ORIGIN}/auth`, (request) => Auth(request, config));
    const redirect = await visit("/signin/id", createForm(await (await visit("/csrf")).json()));
    expect(redirect.headers.get("location")).toContain("max_age=0");
    await visit("/callback/id?code=c");
    return { authTime, identify: async () => getIdentity(await (await visit("/session")).json()) };
  }

  test("gives the provider's auth_time, and a refresh changes nothing", async () => {
    const { authTime = 0, identify } = await signIn(2);
    const identity = await identify();
    expect(identity).toEqual({
      userId: "id:alice",
      sessionId: expect.any(String),
      authenticatedAt: new Date(authTime * 1000),
    });
    advanceSystemTime(60 * MINUTE_MS);
    expect(await identify()).toEqual(identity);
  });

  test.each([120, undefined])(
    "gives no authentication for a silent sign-on, %s s after the real one",
    async (ago) => {
      expect(await (await signIn(ago)).identify()).toMatchObject({
        userId: "id:alice",
        authenticatedAt: null,
      });
    },
  );

  /** Signs in with one of the passkeys of user-1. Only the check of the assertion's signature is a stub. */
  async function signInWithPasskey(credentialId: string) {
    const adapter = {
      ...Object.fromEntries(
        ["createUser", "linkAccount", "createAuthenticator"].map((name) => [name, vi.fn()]),
      ),
      getAuthenticator: (id: string) => ({
        credentialID: id,
        providerAccountId: id,
        credentialPublicKey: "",
      }),
      getAccount: (id: string) => ({
        type: "webauthn",
        provider: "passkey",
        providerAccountId: id,
        userId: "user-1",
      }),
      getUser: (id: string) => ({ id }),
      getUserByAccount: () => ({ id: "user-1" }),
      listAuthenticatorsByUserId: () => [],
      updateAuthenticatorCounter: vi.fn(),
    };
    const provider = {
      id: "passkey",
      type: "webauthn",
      getUserInfo: () => null,
      getRelayingParty: () => ({ id: "app.example", origin: ORIGIN }),
      simpleWebAuthn: {
        generateAuthenticationOptions: () => ({ challenge: "challenge" }),
        verifyAuthenticationResponse: () => ({ verified: true, authenticationInfo: { newCounter: 1 } }),
      },
    };
    const config = {
      ...{ secret: SECRET, trustHost: true, basePath: "/auth", adapter, providers: [provider] },
      session: { strategy: "jwt" },
      experimental: { enableWebAuthn: true },
      logger: { warn: vi.fn() },
      callbacks: createCallbacks({ hasAdapter: true }),
    } as unknown as AuthConfig;
    const visit = createBrowser(`${ORIGIN}/auth`, (request) => Auth(request, config));
    await visit("/webauthn-options/passkey?action=authenticate");
    await visit(
      "/callback/passkey",
      createForm({ action: "authenticate", data: JSON.stringify({ id: credentialId }) }),
    );
    return getIdentity(await (await visit("/session")).json());
  }

  // These run last: once Auth.js has seen a passkey provider, it demands an adapter of every configuration.
  test.each(["AAAA", "BBBB"])("gives a sign-in with the passkey %s a time, and its user's id", async (id) => {
    const startedAt = Date.now();
    const identity = await signInWithPasskey(id);
    expect(identity?.userId).toBe("user-1");
    expect(identity?.authenticatedAt?.getTime()).toBeGreaterThanOrEqual(startedAt);
  });
});

test.runIf(listDatabaseKinds().includes("PostgreSQL"))(
  "a roll-out on PostgreSQL signals risk for enforced users only",
  async () => {
    const { address, drop } = await createDatabase("PostgreSQL");
    const pool = new pg.Pool({ connectionString: address });
    onTestFinished(() => pool.end().then(drop));
    const [log, transmit] = [vi.fn(), vi.fn()];
    const secrets = { newSecret: SECRET, oldSecret: SECRET.toUpperCase() };
    const stillYou = await startBackend({
      ...secrets,
      pool,
      identify: createIdentity,
      enforced: new Set(["alice"]),
      log,
      transmit,
    });
    for (const userId of ["alice", "bob"])
      await setStatus(stillYou, { ...createIdentity(), userId }, "intruder");
    expect(log).toHaveBeenCalledTimes(2);
    expect(JSON.stringify(log.mock.calls)).not.toContain("desk");
    expect(transmit.mock.calls).toMatchObject([[{ sub_id: { user: { sub: "alice" } } }]]);
  },
);

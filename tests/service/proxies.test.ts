// Runs the configurations of examples/proxy in real nginx and Caddy. Only their ports are replaced.
import { mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { findFreePort, startProgram } from "../support/process.ts";
import { type App, sendRequest, startApp } from "./support/app.ts";
import { bindPage, NAVIGATION_HEADERS, type Service, startService } from "./support/service.ts";

const NGINX_TEMPORARY_PATHS = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
  (name) => `${name}_temp_path .;`,
);

/** Each adds the global settings that keep the proxy on loopback and inside its working directory. */
const PROXIES = {
  nginx: {
    example: "nginx.conf",
    command: ["nginx", "-p", "./", "-c", "config", "-e", "stderr"],
    isolateConfig: (config: string) => `daemon off; master_process off; pid nginx.pid; events {}
      http { access_log off; ${NGINX_TEMPORARY_PATHS.join(" ")} ${config.replace("listen ", "listen 127.0.0.1:")} }`,
  },
  Caddy: {
    example: "Caddyfile",
    command: ["caddy", "run", "--adapter", "caddyfile", "--config", "config"],
    isolateConfig: (config: string) => config.replace("{\n", "{\n\tadmin off\n\tdefault_bind 127.0.0.1\n"),
  },
};

describe.each(Object.entries(PROXIES))("behind %s", (_name, { example, command, isolateConfig }) => {
  const resources = new AsyncDisposableStack();
  let app: App;
  let service: Service;
  let url: string;

  beforeAll(async () => {
    app = resources.use(await startApp());
    service = resources.use(
      await startService({
        STILLYOU_IDENTIFY_URL: app.identifyUrl,
        STILLYOU_STEP_UP_URL: "/step-up?next={returnTo}",
        STILLYOU_FRESH_FOR_MS: "0",
      }),
    );
    const directory = resources.use(mkdtempDisposableSync(join(tmpdir(), "stillyou-proxy-"))).path;
    const port = await findFreePort();
    const ports: Record<string, number> = { 8080: port, 3000: app.port, 8787: service.port };
    const config = readFileSync(join("examples/proxy", example), "utf8");
    writeFileSync(
      join(directory, "config"),
      isolateConfig(config.replace(/8080|3000|8787/g, (text) => `${ports[text]}`)),
    );
    const env = { XDG_CONFIG_HOME: directory, XDG_DATA_HOME: directory };
    resources.use(await startProgram(directory, command, port, env));
    url = `http://127.0.0.1:${port}`;
  });
  afterAll(() => resources.disposeAsync());

  async function signIn() {
    const session = app.signIn();
    return { ...session, page: await bindPage(url, session.headers) };
  }

  test("a sensitive route needs a proof, and accepts it once", async () => {
    const { headers, page } = await signIn();
    const refused = await sendRequest(`${url}/transfer`, headers, "amount=1");
    expect(refused.status).toBe(401);
    expect(refused.headers["www-authenticate"]).toContain("insufficient_user_authentication");
    expect(JSON.parse(refused.body)).toMatchObject({
      error: "insufficient_user_authentication",
      status: "unknown",
    });

    const proven = { ...headers, "stillyou-proof": page.signProof() };
    expect(await sendRequest(`${url}/transfer`, proven, "amount=1")).toMatchObject({
      status: 200,
      body: "POST /transfer amount=1",
    });
    expect(JSON.parse((await sendRequest(`${url}/transfer`, proven, "amount=1")).body).reason).toBe(
      "replayed",
    );
  });

  test("a form carries its proof in a cookie, and its body reaches the app", async () => {
    const { headers, page } = await signIn();
    const cookie = `${headers.cookie}; stillyou-proof=${page.signProof()}`;
    const { body } = await sendRequest(`${url}/transfer`, { ...NAVIGATION_HEADERS, cookie }, "amount=2");
    expect(body).toBe("POST /transfer amount=2");
  });

  test("a refused navigation is redirected to the step-up page", async () => {
    const headers = { ...app.signIn().headers, ...NAVIGATION_HEADERS };
    expect(await sendRequest(`${url}/Transfer?to=bob`, headers)).toMatchObject({
      status: 303,
      headers: { location: "/step-up?next=%2FTransfer%3Fto%3Dbob" },
    });
    expect((await sendRequest(`${url}/transfer`, headers, "amount=3")).headers.location).toBe(
      "/step-up?next=%2F",
    );
  });

  test("an alarm locks all but the exempt routes, until an authentication", async () => {
    const { headers, page, authenticate } = await signIn();
    const getStatus = async (path: string) => (await sendRequest(url + path, headers)).status;
    expect(await getStatus("/inbox")).toBe(200);
    await page.decide("intruder");
    expect(await getStatus("/inbox")).toBe(401);
    for (const path of ["/identify", "/sign-in", "/sign-out", "/step-up", "/stillyou/session"])
      expect(await getStatus(path), path).toBe(200);
    authenticate();
    expect(await getStatus("/inbox")).toBe(200);
  });

  test("a long URL or large headers do not make the guard look unreachable", async () => {
    const { headers, page } = await signIn();
    await page.decide("intruder");
    const longUrl = `${url}/inbox?${"/".repeat(7000)}`;
    expect((await sendRequest(longUrl, { ...headers, ...NAVIGATION_HEADERS })).status).toBe(303);
    const padding = Object.fromEntries(["a", "b", "c"].map((name) => [name, "x".repeat(7000)]));
    expect((await sendRequest(`${url}/inbox`, { ...headers, ...padding })).status).toBe(401);
  });

  test.each(["/transfer/../sign-in", "/transfer/%2e%2E/inbox", "/transfer%2F..%2Finbox"])(
    "%s is refused",
    async (path) => {
      expect((await sendRequest(url + path, app.signIn().headers)).status).toBe(400);
    },
  );

  test("the service's other routes are not exposed", async () => {
    expect((await sendRequest(`${url}/healthz`)).body).toBe("GET /healthz");
    expect((await sendRequest(`${url}/admin/api/overview`)).body).toBe("GET /admin/api/overview");
  });

  test("a failure of the identify URL is a 503", async () => {
    app.identifyOverride = (_request, response) => response.writeHead(500).end();
    onTestFinished(() => {
      app.identifyOverride = undefined;
    });
    for (const path of ["/transfer", "/inbox"])
      expect((await sendRequest(url + path)).status, path).toBe(503);
  });

  // This stops the service, so it comes last.
  test("without the service, sensitive routes answer 503 and the others work", async () => {
    await service.disposeAsync();
    const { headers } = app.signIn();
    expect((await sendRequest(`${url}/transfer`, headers, "amount=4")).status).toBe(503);
    expect(await sendRequest(`${url}/inbox`, headers, "text=hi")).toMatchObject({
      status: 200,
      body: "POST /inbox text=hi",
    });
  });
});

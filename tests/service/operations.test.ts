import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { tmpdir } from "node:os";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { describe, expect, onTestFinished, test } from "vitest";
import { createDatabase, listDatabaseKinds } from "../server/support/databases.ts";
import { createProfile } from "../server/support/page.ts";
import { listenOnFreePort } from "../support/http.ts";
import { type Environment, findFreePort, runProgram, spawnProgram } from "../support/process.ts";
import { sendRequest, startApp } from "./support/app.ts";
import {
  ADMIN_HEADERS,
  bindPage,
  createIdentity,
  nameIdentity,
  SERVICE_COMMAND,
  SETTINGS,
  startService,
} from "./support/service.ts";

describe("settings", () => {
  test.each<[Environment, string]>([
    [
      { STILLYOU_SECRET: undefined, STILLYOU_ORIGIN: "" },
      "STILLYOU_SECRET is not set\nstillyou-server: STILLYOU_ORIGIN is not set",
    ],
    [{ STILLYOU_SECRET: "hunter2" }, "STILLYOU_FALLBACK_SECRET must have 32 or more"],
    [{ STILLYOU_ADMIN_TOKEN: "hunter2" }, "STILLYOU_ADMIN_TOKEN must have 16 or more"],
    [{ STILLYOU_ADMIN_TOKEN: SETTINGS.STILLYOU_SERVICE_TOKEN }, "must all differ"],
    [{ STILLYOU_SERVICE_TOKEN: undefined }, "STILLYOU_IDENTIFY_URL or STILLYOU_SERVICE_TOKEN must be set"],
    [{ STILLYOU_ORIGIN: "app.example" }, "STILLYOU_ORIGIN must be a scheme and a host"],
    [{ STILLYOU_IDENTIFY_URL: "localhost:3000/identify" }, "STILLYOU_IDENTIFY_URL must be a URL"],
    [{ STILLYOU_DATABASE_URL: "mysql://app:hunter2@localhost/app" }, "STILLYOU_DATABASE_URL must be a URL"],
    [
      { STILLYOU_SQLITE_PATH: `${import.meta.filename}/state.sqlite` },
      "STILLYOU_SQLITE_PATH must be in a writable",
    ],
    [{ STILLYOU_OBSERVE: "yes" }, "STILLYOU_OBSERVE must be true or false"],
    [{ STILLYOU_KEEP_PROFILES_FOR_MS: "1" }, "STILLYOU_KEEP_PROFILES_FOR_MS must be"],
    [
      { STILLYOU_WEBHOOK_URL: "http://localhost/hook", STILLYOU_WEBHOOK_SECRET: "hunter2" },
      "STILLYOU_WEBHOOK_SECRET",
    ],
    [{ PORT: "http" }, "PORT must be a whole number"],
  ])("%o is refused", async (settings, message) => {
    await using program = spawnProgram(tmpdir(), SERVICE_COMMAND, { ...SETTINGS, PORT: "0", ...settings });
    expect(await program.exitCode).toBe(1);
    expect(program.output.stderr).toContain(message);
    expect(JSON.stringify(program.output)).not.toContain("hunter2");
  });

  test("--help lists the variables that docs/service.md lists", async () => {
    const findVariables = (source: string) => new Set(source.match(/STILLYOU_\w+/g));
    const help = await runProgram(tmpdir(), [...SERVICE_COMMAND, "--help"]);
    expect(findVariables(help)).toEqual(findVariables(readFileSync("docs/service.md", "utf8")));
  });
});

describe("the admin token", () => {
  const paths = ["/admin/", "/admin/api/overview", "/metrics"];
  const encodeBasic = (credentials: string) => ({ authorization: `Basic ${btoa(credentials)}` });

  test("opens the console, its API and the metrics, and names a browser's operator", async () => {
    await using service = await startService();
    const operator = encodeBasic(`carol:${SETTINGS.STILLYOU_ADMIN_TOKEN}`);
    for (const path of paths) {
      for (const headers of [ADMIN_HEADERS, operator])
        expect((await sendRequest(service.url + path, headers)).status, path).toBe(200);
      for (const headers of [{}, nameIdentity(null), encodeBasic("carol:wrong")]) {
        const refusal = { status: 401, headers: { "www-authenticate": expect.stringMatching(/^Basic /) } };
        expect(await sendRequest(service.url + path, headers), path).toMatchObject(refusal);
      }
    }
    const json = { ...operator, "content-type": "application/json" };
    await sendRequest(`${service.url}/admin/api/enforcement`, json, '{"mode":"observe"}');
    const audit = await sendRequest(`${service.url}/admin/api/audit`, ADMIN_HEADERS);
    expect(JSON.parse(audit.body).items).toMatchObject([{ operator: "carol", action: "set-enforcement" }]);
  });

  test("when unset, leaves those routes closed", async () => {
    await using service = await startService({ STILLYOU_ADMIN_TOKEN: undefined });
    for (const path of paths) {
      for (const headers of [{}, encodeBasic("carol:"), { authorization: "Bearer undefined" }])
        expect((await sendRequest(service.url + path, headers)).status, path).toBe(401);
    }
  });
});

test.each(listDatabaseKinds())("on %s, a second replica sees an alarm", async (kind) => {
  const { address, drop } = await createDatabase(kind);
  onTestFinished(drop);
  const settings = { [kind === "SQLite" ? "STILLYOU_SQLITE_PATH" : "STILLYOU_DATABASE_URL"]: address };
  await using first = await startService(settings);
  await using second = await startService(settings);
  const headers = nameIdentity(createIdentity());
  await (await bindPage(first.url, headers)).decide("intruder");
  expect((await sendRequest(`${second.url}/guard/reject-intruder`, headers)).status).toBe(401);
  await first.program[Symbol.asyncDispose]();
  expect(await first.program.exitCode).toBe(0);
});

test("while the database is unreachable, only reject-intruder passes", async () => {
  const databaseUrl = `postgresql://app:hunter2@127.0.0.1:${await findFreePort()}/app`;
  await using service = await startService({ STILLYOU_DATABASE_URL: databaseUrl });
  const getStatus = async (path: string) =>
    (await sendRequest(service.url + path, nameIdentity(createIdentity()))).status;
  expect(await getStatus("/healthz")).toBe(503);
  expect(await getStatus("/guard/require-owner")).toBe(503);
  expect(await getStatus("/guard/reject-intruder")).toBe(204);
  expect(service.program.output.stdout).toContain("ECONNREFUSED");
  expect(JSON.stringify(service.program.output)).not.toContain("hunter2");
});

test("a secret is rotated with a fallback and `reseal`", async () => {
  const { address, drop } = await createDatabase("SQLite");
  onTestFinished(drop);
  const headers = nameIdentity(createIdentity());
  await using oldService = await startService({ STILLYOU_SQLITE_PATH: address });
  const page = await bindPage(oldService.url, headers);
  const { hash } = await page.upload(createProfile("profile"));

  const settings = { ...SETTINGS, STILLYOU_SQLITE_PATH: address, STILLYOU_SECRET: crypto.randomUUID() };
  const reseal = (env: Environment) => runProgram(tmpdir(), [...SERVICE_COMMAND, "reseal"], env);
  await expect(reseal(settings)).rejects.toThrow('"unreadable":1');
  expect(await reseal({ ...settings, STILLYOU_FALLBACK_SECRET: SETTINGS.STILLYOU_SECRET })).toContain(
    '"resealed":1',
  );
  await using newService = await startService(settings);
  expect(hash).toEqual(expect.any(String));
  expect((await bindPage(newService.url, headers, page.device)).hash).toBe(hash);
});

test("SIGTERM lets a request in flight finish", async () => {
  using app = await startApp();
  await using service = await startService({
    STILLYOU_IDENTIFY_URL: app.identifyUrl,
    STILLYOU_IDENTIFY_TIMEOUT_MS: "30000",
  });
  const identifyCall = Promise.withResolvers<ServerResponse>();
  app.identifyOverride = (_request, response) => identifyCall.resolve(response);
  const inFlight = fetch(`${service.url}/guard/require-owner`);
  const identifyResponse = await identifyCall.promise;
  service.program.child.kill("SIGTERM");
  await expect.poll(() => service.readLog().at(-1)?.event, { timeout: 10_000 }).toBe("stopping");
  identifyResponse.end(JSON.stringify(createIdentity()));
  expect((await inFlight).status).toBe(204);
  expect(await service.program.exitCode).toBe(0);
});

test("an alarm is sent to the webhook URL, signed", async () => {
  const { server, port } = await listenOnFreePort();
  onTestFinished(() => server.close().closeAllConnections());
  const secret = `whsec_${btoa("a webhook secret for these tests")}`;
  await using service = await startService({
    STILLYOU_WEBHOOK_URL: `http://127.0.0.1:${port}/`,
    STILLYOU_WEBHOOK_SECRET: secret,
  });
  const delivery = once(server, "request");
  await (await bindPage(service.url, nameIdentity(createIdentity("alice")))).decide("intruder");
  const [request, response] = await delivery;
  const message = new Webhook(secret).verify(await text(request), request.headers);
  response.end();
  expect(message).toMatchObject({ type: "alarm.raised", data: { userId: "alice" } });
});

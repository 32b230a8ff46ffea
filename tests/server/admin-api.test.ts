/** The HTTP side of the admin API and the console. */

import { describe, expect, test } from "vitest";
import type { Options } from "../../js/src/server/index.ts";
import { createApp } from "./support/app.ts";
import { ORIGIN } from "./support/page.ts";

const files = {
  "index.html": { contentType: "text/html", body: "<title>console</title>" },
  "console.js": { contentType: "text/javascript", body: "// script" },
};

function setUp(admin: Options["admin"] = { authorize: (request) => request.headers.get("operator"), files }) {
  const app = createApp({ admin });
  const get = (path: string, init: RequestInit = {}) =>
    app.stillYou.handleAdmin(
      new Request(`${ORIGIN}/ops${path}`, { ...init, headers: { operator: "ops", ...init.headers } }),
    );
  const post = (route: string, body: unknown, headers: Record<string, string> = {}) =>
    get(`/api/${route}`, {
      method: "POST",
      body: typeof body === "string" ? body : JSON.stringify(body),
      headers: { "content-type": "application/json", ...headers },
    });
  return { app, get, post };
}

describe("access", () => {
  test("is refused to everybody until `admin` is set", async () => {
    const response = await createApp().stillYou.handleAdmin(new Request(`${ORIGIN}/ops/api/overview`));
    expect([response.status, (await response.json()).error]).toEqual([403, "admin_disabled"]);
  });

  test.each([false, null, undefined, "", 1, new Response()])(
    "is refused if authorize gives %o",
    async (result) => {
      const { get, post } = setUp({ authorize: async () => result as boolean, files });
      const responses = [await get("/"), await get("/api/users"), await post("unlock", { userId: "alice" })];
      expect(responses.map(({ status }) => status)).toEqual([401, 401, 401]);
    },
  );

  test.each([
    [{ "sec-fetch-site": "cross-site" }, 403],
    [{ "sec-fetch-site": "same-site" }, 403],
    [{ origin: "https://other.example" }, 403],
    [{ origin: "null" }, 403],
    [{ "content-type": "text/plain" }, 415],
    [{ "sec-fetch-site": "same-origin" }, 200],
    [{ origin: ORIGIN }, 200],
  ])("to an action with %o gives %i", async (headers, status) => {
    const { app, post } = setUp();
    expect((await post("unlock", { userId: "alice" }, headers)).status).toBe(status);
    expect((await app.stillYou.admin.listAuditLog()).items).toHaveLength(status === 200 ? 1 : 0);
  });
});

test("every view gives what its method gives", async () => {
  const { app, get } = setUp();
  const userId = "../a b&c";
  await (await app.signInEnrolled(userId)).page.decide("intruder");
  const { admin } = app.stillYou;
  const query = new URLSearchParams({ userId, limit: "1" });
  for (const [path, expected] of Object.entries({
    "overview?days=2": await admin.getOverview({ days: 2 }),
    "alarms?label=none&cursor=": await admin.listAlarms(),
    "locks/": await admin.listLocks(),
    "users?prefix=..": await admin.listUsers(),
    [`user?${query}`]: await admin.getUser(userId),
    [`timeline?${query}`]: await admin.listTimeline(userId, { limit: 1 }),
    audit: await admin.listAuditLog(),
    enforcement: await admin.getEnforcement(),
  })) {
    expect(await (await get(`/api/${path}`)).json(), path).toEqual(expected);
  }
});

test("every action is audited under the operator's name", async () => {
  const { app, post } = setUp();
  await (await app.signInEnrolled()).page.decide("intruder");
  const [alarm] = (await app.stillYou.admin.listAlarms()).items;
  const routes = [
    "enforcement",
    "label-alarm",
    "unlock",
    "forget-device",
    "revoke-devices",
    "reset",
    "export",
    "delete",
  ];
  const body = {
    userId: "alice",
    alarmId: alarm?.id,
    deviceId: alarm?.deviceId,
    label: "false",
    mode: "observe",
  };
  for (const route of routes)
    expect((await post(route, { ...body, operator: "other" })).status, route).toBe(200);
  const entries = (await app.stillYou.admin.listAuditLog()).items.toReversed();
  expect(entries).toMatchObject(
    routes.with(0, "set-enforcement").map((action) => ({ action, operator: "ops" })),
  );
});

test.each([
  ["overview?days=0", undefined, 400, "`days` must be an integer from 1 to 400."],
  ["alarms?limit=many", undefined, 400, "`limit` must be an integer from 1 to 200."],
  ["alarms?cursor=%00", undefined, 400, "`cursor` is not valid."],
  ["user", undefined, 400, "`userId` must be a string or an integer."],
  ["user?userId=nobody", undefined, 404, "no such"],
  ["constructor", undefined, 404, "no such"],
  ["delete?userId=alice", undefined, 405, "another method"],
  ["delete", "{", 400, "JSON object"],
  ["delete", { userId: ["alice"] }, 400, "`userId`"],
  ["delete", { userId: "x".repeat(20_000) }, 413, "16 KiB"],
  [
    "enforcement",
    { mode: "percentage", percentage: 101 },
    400,
    "`percentage` must be an integer from 0 to 100.",
  ],
  ["enforcement", { mode: "off" }, 400, "`mode` must be"],
  ["label-alarm", { alarmId: "a", label: true }, 400, "`label` must be"],
])("the bad request %# to %s is refused with a clear error", async (route, body, status, message) => {
  const { get, post } = setUp();
  const response = await (body === undefined ? get(`/api/${route}`) : post(route, body));
  expect([response.status, (await response.json()).message]).toEqual([
    status,
    expect.stringContaining(message),
  ]);
});

test("the console's files are served under a strict policy, and nothing else is", async () => {
  const { get } = setUp();
  const index = await get("/");
  expect(await index.text()).toBe(files["index.html"].body);
  expect(index.headers.get("content-security-policy")).toMatch(/script-src 'self';.*frame-ancestors 'none'/);
  expect((await get("/console.js")).headers.get("content-type")).toBe("text/javascript");
  expect((await get("")).headers.get("location")).toBe("./ops/index.html");
  expect((await get("/package.json")).status).toBe(404);
});

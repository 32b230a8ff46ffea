// Calls every operation of docs/openapi.yaml, and validates each request and response against that document.
import { Validator } from "@seriousme/openapi-schema-validator";
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { createProfile } from "../server/support/page.ts";
import { ADMIN_HEADERS, bindPage, createIdentity, nameIdentity, startService } from "./support/service.ts";

type Content = Record<string, { schema: object }>;

interface Operation {
  operationId: string;
  parameters?: { name: string; in: string }[];
  requestBody?: { content: Content };
  responses: Record<string, { content?: Content; headers?: Record<string, { required?: boolean }> }>;
}

const validator = new Validator();
const validation = await validator.validate("docs/openapi.yaml");
const paths = validator.resolveRefs().paths as Record<string, Record<string, Operation>>;
const operations = Object.entries(paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
);
const ajv = new Ajv2020({ strict: false, formats: { "date-time": /^\d{4}-\d\d-\d\dT[\d:.]+Z$/ } });

/** A copy of the schema that rejects undocumented properties. The document itself allows later additions. */
function closeSchema(schema: object): object {
  return JSON.parse(JSON.stringify(schema), (key, value) => {
    if (key === "allOf")
      return value.map(({ unevaluatedProperties: _, ...base }: Record<string, unknown>) => base);
    return value?.properties ? { ...value, unevaluatedProperties: false } : value;
  });
}

function expectValidJson(content: Content | undefined, json: unknown, label: string): void {
  const validate = ajv.compile(closeSchema(content?.["application/json"]?.schema ?? { not: {} }));
  validate(json);
  expect(validate.errors, `${label}: ${JSON.stringify(json)}`).toBeNull();
}

/** A client that knows nothing but the document. */
function createClient(url: string) {
  const calledIds = new Set<string>();
  async function call(
    id: string,
    expectedStatus: number,
    input: object = {},
    headers: Record<string, string> = ADMIN_HEADERS,
  ) {
    const operation = operations.find(({ operationId }) => operationId === id) ?? expect.unreachable(id);
    const { method, path, parameters, requestBody, responses } = operation;
    const target = new URL(
      path.replace(/\{(\w+)\}/, (_, name) => Reflect.get(input, name)),
      url,
    );
    for (const [name, value] of requestBody ? [] : Object.entries(input)) {
      const parameter = parameters?.find((candidate) => candidate.name === name) ?? expect.unreachable(name);
      if (parameter.in === "query") target.searchParams.set(name, value);
    }
    if (requestBody) expectValidJson(requestBody.content, input, `request of ${id}`);
    const body = requestBody && JSON.stringify(input);
    const response = await fetch(target, {
      method,
      body,
      headers: { "content-type": "application/json", ...headers },
    });
    expect(response.status, id).toBe(expectedStatus);

    const documented =
      responses[expectedStatus < 400 || expectedStatus in responses ? expectedStatus : "default"] ??
      expect.unreachable(id);
    for (const [name, { required }] of Object.entries(documented.headers ?? {}))
      if (required) expect(response.headers.has(name), `${name} of ${id}`).toBe(true);
    expect(response.headers.get("content-type")?.split(";")[0], id).toBe(
      Object.keys(documented.content ?? {})[0],
    );
    calledIds.add(id);
    if (!documented.content?.["application/json"]) return undefined;
    const json = await response.json();
    expectValidJson(documented.content, json, `response of ${id}`);
    return json;
  }
  return { call, calledIds };
}

test("the document is valid OpenAPI", () => {
  expect(validation).toEqual({ valid: true });
});

test("the service behaves as the document says, in every operation", async () => {
  await using service = await startService({ STILLYOU_STEP_UP_URL: "/step-up" });
  const { call, calledIds } = createClient(service.url);
  const user = { userId: "alice" };
  const identity = nameIdentity(createIdentity(user.userId));
  const page = await bindPage(service.url, identity);
  await page.upload(createProfile("profile"));

  await call("requireOwner", 204, {}, identity);
  await call("rejectIntruder", 204, {}, identity);
  await page.decide("intruder", { modality: "keys", riseSeconds: 12 });
  await call("requireOwner", 401, {}, identity);
  await call("requireRecentOwner", 401, { milliseconds: 60_000 }, identity);
  await call("rejectIntruder", 400, {}, nameIdentity({}));
  await call("rejectIntruder", 403);

  const [alarm] = (await call("listAlarms", 200, { ...user, label: "none", limit: 1 })).items;
  await call("labelAlarm", 200, { alarmId: alarm.id, label: "true" });
  expect((await call("getOverview", 200, { days: 1 })).challengeReasons).not.toEqual([]);
  for (const id of ["listLocks", "listUsers", "listAuditLog"])
    expect((await call(id, 200)).items, id).not.toEqual([]);
  const { nextCursor } = await call("listTimeline", 200, { ...user, limit: 1 });
  await call("listTimeline", 200, { ...user, cursor: nextCursor });
  const [device] = (await call("getUser", 200, user)).devices;
  await call("exportUser", 200, user);
  await call("unlockUser", 200, user);
  await call("forgetDevice", 200, { ...user, deviceId: device.id });
  for (const id of ["revokeDeviceKeys", "resetProfile", "deleteUser"]) await call(id, 200, user);
  await call("setEnforcement", 200, { mode: "percentage", percentage: 10 });
  for (const id of ["getEnforcement", "checkHealth", "getMetrics"]) await call(id, 200);
  await call("getOverview", 400, { days: 0 });
  await call("getOverview", 401, {}, {});
  await call("getUser", 404, { userId: "nobody" });

  expect(calledIds).toEqual(new Set(operations.map(({ operationId }) => operationId)));
});

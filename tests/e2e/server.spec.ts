import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { type APIRequestContext, expect } from "@playwright/test";
import { test } from "./support/fixtures.ts";
import { PASSWORD } from "./support/visitor.ts";

test.use({ freshForMs: 300_000 });

function createPoster(request: APIRequestContext, origin: string) {
  return async (path: string, data?: unknown, headers = {}) =>
    (
      await request.post(`${origin}/api${path}`, {
        data,
        headers: { origin, "idempotency-key": randomUUID(), ...headers },
      })
    ).status();
}

/** Runs the demo's main module with `variables`, until the result is disposed. */
async function startDemo(variables: Record<string, string>) {
  const defaults = {
    PORT: "0",
    HOST: "",
    ORIGIN: "",
    OPERATORS: "",
    DEMO_DATA: test.info().outputPath("data"),
  };
  const demo = spawn(process.execPath, [join(import.meta.dirname, "../../demo-site/server/main.ts")], {
    env: { ...process.env, ...defaults, ...variables },
  });
  const [origin = ""] = String(await once(demo.stdout, "data")).match(/http:\/\/localhost:\d+/) ?? [];
  return { origin, [Symbol.dispose]: () => void demo.kill() };
}

for (const [variables, expectedStatus] of [
  [{}, 200],
  [{ HOST: "127.0.0.1" }, 401],
] as const) {
  test(`with the variables ${JSON.stringify(variables)} the demo starts, and its console answers a guest with ${expectedStatus}`, async ({
    request,
  }) => {
    using demo = await startDemo(variables);
    const post = createPoster(request, demo.origin);
    const getConsoleStatus = async () => (await request.get(`${demo.origin}/admin/`)).status();
    expect(await (await request.get(demo.origin)).text()).toContain("<title>stillyou demo</title>");
    expect(await getConsoleStatus()).toBe(401);
    await post("/account/guest");
    await post("/password/register", { password: PASSWORD });
    expect(await getConsoleStatus()).toBe(expectedStatus);
  });
}

test("OPERATORS admits the guests that it lists to the console", async ({ request }) => {
  let name: string;
  {
    using demo = await startDemo({});
    const post = createPoster(request, demo.origin);
    await post("/account/guest");
    await post("/password/register", { password: PASSWORD });
    ({ name } = (await (await request.get(`${demo.origin}/api/account`)).json()).account);
  }
  using demo = await startDemo({ HOST: "127.0.0.1", OPERATORS: `guest-00000000, ${name}` });
  expect((await request.get(`${demo.origin}/admin/`)).status()).toBe(200);
});

test("an account takes one credential, so an intruder cannot add theirs", async ({ request, site }) => {
  const post = createPoster(request, site.origin);
  await post("/account/guest");
  expect(await post("/password/register", { password: "short" })).toBe(400);
  expect(await post("/passkey/register", { id: "not a passkey" })).toBe(400);
  expect(await post("/password/register", { password: PASSWORD })).toBe(204);
  expect(await post("/password/register", { password: "the intruder's own" })).toBe(409);
});

test("guessing at a password is cut short", async ({ request, site }) => {
  const post = createPoster(request, site.origin);
  await post("/account/guest");
  await post("/password/register", { password: PASSWORD });
  const { name } = (await (await request.get(`${site.origin}/api/account`)).json()).account;
  // Ten guesses a minute are checked, and these may straddle two minutes.
  const guesses = Array.from({ length: 21 }, () =>
    post("/password/verify", { name, password: "a wrong guess" }),
  );
  expect(new Set(await Promise.all(guesses))).toEqual(new Set([401, 429]));
});

test("a bad or cross-site payment moves no money", async ({ request, site }) => {
  const post = createPoster(request, site.origin);
  const payee = "Example Energy";
  expect(await post("/transfer", { payee, cents: 100 })).toBe(401);
  await post("/account/guest");
  await post("/password/register", { password: PASSWORD });
  for (const bad of [{ payee, cents: -1 }, { payee, cents: 0.5 }, { payee: "Nobody", cents: 1 }, "{"]) {
    expect(await post("/transfer", bad)).toBe(400);
  }
  expect(await post("/transfer", { payee, cents: 240_001 })).toBe(422);
  expect(await post("/transfer", { payee, cents: 100 }, { origin: "https://other.example" })).toBe(400);
  expect(await post("/transfer", { payee, cents: 100 }, { "idempotency-key": "" })).toBe(400);
  expect(await (await request.get(`${site.origin}/api/mailbox`)).json()).toMatchObject({
    balanceCents: 240_000,
  });
});

test("an invalid amount gets a message for people", async ({ request, site }) => {
  for (const cents of [1e21, 0.5, 0, null]) {
    const response = await request.post(`${site.origin}/api/transfer`, {
      data: { payee: "Example Energy", cents },
      headers: { origin: site.origin },
    });
    expect(await response.json()).toEqual({ message: "Enter an amount from $0.01 to $10,000.00." });
  }
});

test.describe("an idempotency key", () => {
  const freshForMs = 3000;
  test.use({ freshForMs });

  test("pays once, for one payee and amount, and repeats its result when the guard would refuse", async ({
    request,
    site,
  }) => {
    const post = createPoster(request, site.origin);
    await post("/account/guest");
    await post("/password/register", { password: PASSWORD });
    const headers = { "idempotency-key": randomUUID() };
    const payment = { payee: "Example Energy", cents: 100 };
    const concurrent = Array.from({ length: 3 }, () => post("/transfer", payment, headers));
    expect(await Promise.all(concurrent)).toEqual([200, 200, 200]);
    expect(await post("/transfer", { ...payment, cents: 101 }, headers)).toBe(422);

    await setTimeout(freshForMs);
    expect(await post("/transfer", payment)).toBe(401);
    expect(await post("/transfer", payment, headers)).toBe(200);
    expect(await (await request.get(`${site.origin}/api/mailbox`)).json()).toMatchObject({
      balanceCents: 239_900,
    });
  });
});

/** The guards and the stores while the database is down, locked or silent. */

import { readFile } from "node:fs/promises";
import { Socket } from "node:net";
import { DatabaseSync } from "node:sqlite";
import { setImmediate } from "node:timers/promises";
import { sql } from "kysely";
import pg from "pg";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { postgresStore, type Store, sqliteStore } from "../../js/src/server/index.ts";
import { getSqlRunner } from "../../js/src/server/store/sql.ts";
import { memoryStore } from "../../js/src/testing.ts";
import { createApp, SECOND_MS, SECRET } from "./support/app.ts";
import { createDatabase, listDatabaseKinds, openStore } from "./support/databases.ts";
import { createProfile } from "./support/page.ts";
import { startPgBouncer } from "./support/pgbouncer.ts";

const SYNCHRONOUS_FULL = 2;

describe("in an outage", () => {
  function createFailingApp() {
    const store = memoryStore();
    const outage = { isOn: false };
    const get: Store["get"] = (user, name) =>
      outage.isOn ? Promise.reject(new Error("The database is down.")) : store.get(user, name);
    return { outage, app: createApp({ store: { ...store, get }, stepUpUrl: "/step-up" }) };
  }

  test("requireOwner answers 503, also to a navigation and to a form's check", async () => {
    const { app, outage } = createFailingApp();
    const alice = await app.signInEnrolled();
    outage.isOn = true;
    const navigation = alice.request("/settings", { headers: { "sec-fetch-mode": "navigate" } });
    for (const response of [await alice.requireOwner(), await app.stillYou.requireOwner(navigation)]) {
      expect([response?.status, response?.headers.has("www-authenticate")]).toEqual([503, false]);
    }
    expect(await alice.page.post("check", alice.page.signProof())).toMatchObject({ http: 503 });
  });

  test("rejectIntruder refuses the latches that it knows, until an authentication", async () => {
    const { app, outage } = createFailingApp();
    const [alice, bob] = [await app.signInEnrolled("alice"), await app.signInEnrolled("bob")];
    await alice.page.decide("intruder");
    const later = app.signIn("alice", null);
    await later.rejectIntruder();
    outage.isOn = true;
    app.clock.advance(10 * SECOND_MS);
    const statuses = await Promise.all(
      [alice, later, bob].map(async (one) => (await one.rejectIntruder())?.status),
    );
    expect(statuses).toEqual([401, 401, undefined]);
    alice.authenticate();
    expect(await alice.rejectIntruder()).toBeUndefined();
  });

  test("an operator's switch to observe mode still holds", async () => {
    const { app, outage } = createFailingApp();
    const alice = await app.signInEnrolled();
    await app.stillYou.admin.setEnforcement({ mode: "observe" });
    outage.isOn = true;
    app.clock.advance(10 * SECOND_MS);
    expect(await alice.requireOwner()).toBeUndefined();
  });
});

test("only routine decisions are written without durability", async () => {
  const store = memoryStore();
  const swap = vi.fn(store.swap);
  const { page, check } = await createApp({ store: { ...store, swap } }).signInEnrolled();
  const getDurability = async (send: () => Promise<unknown>) => {
    swap.mockClear();
    await send();
    return swap.mock.calls.map(
      ([, { name }, options]) => `${name.split(":")[0]} ${options?.durable ?? true}`,
    );
  };
  expect(await getDurability(() => page.decide("owner"))).toEqual(["session false"]);
  expect(await getDurability(() => check(page.signProof()))).toEqual(["session true"]);
  expect(await getDurability(() => page.upload(createProfile("more")))).toContain("profile true");
  expect(await getDurability(() => page.decide("intruder"))).toEqual(["session true", "account true"]);
});

describe("a SQLite file", () => {
  async function createFileApp() {
    const { address, drop } = await createDatabase("SQLite");
    const store = sqliteStore(address);
    const swap = vi.spyOn(store, "swap");
    const app = createApp({ store });
    onTestFinished(() => app.stillYou.close().then(drop));
    return { app, path: address, swap };
  }

  test("that is locked blocks neither the event loop nor reads, and takes the write once it is free", async () => {
    const { app, path, swap } = await createFileApp();
    const alice = await app.signInEnrolled();
    using competitor = new DatabaseSync(path);
    competitor.exec("begin immediate");
    swap.mockClear();
    const alarm = alice.page.decide("intruder");
    while (swap.mock.calls.length === 0) await setImmediate();
    expect(await alice.page.openTab().getSession()).toMatchObject({ http: 200 });
    competitor.exec("commit");
    expect(await alarm).toMatchObject({ http: 200, alarm: true });
  });

  test("flushes its writes to the disk again after a routine decision", async () => {
    const { app } = await createFileApp();
    await (await app.signInEnrolled()).page.decide("owner");
    const result = await getSqlRunner(app.store)?.((db) => sql`pragma synchronous`.execute(db));
    expect(result?.rows).toEqual([{ synchronous: SYNCHRONOUS_FULL }]);
  });

  test("serves other requests while its profiles are resealed", async () => {
    const { app } = await createFileApp();
    for (let index = 0; index < 20; index += 1) await app.signInEnrolled(`user-${index}`);
    app.restart({ secret: [SECRET, SECRET.toUpperCase()] });
    const firstDone = await Promise.race([app.stillYou.resealProfiles(), setImmediate("the event loop")]);
    expect(firstDone).toBe("the event loop");
    await app.stillYou.resealProfiles();
  });

  test("keeps no part of a deleted profile or user id, in the file or in its log", async () => {
    const { app, path } = await createFileApp();
    const { page } = await app.signInEnrolled("somebody@app.example");
    await page.upload(createProfile("x".repeat(20_000)));
    const { sealed } = JSON.parse(
      (await app.dumpRecords()).find(({ name }) => name === "profile")?.value ?? "",
    );
    const secrets = [sealed.slice(200, 260), sealed.slice(-60), "somebody@app.example"];
    const findSecrets = async () => {
      const bytes = Buffer.concat([await readFile(path), await readFile(`${path}-wal`)]);
      return secrets.filter((secret) => bytes.includes(secret));
    };
    expect(await findSecrets()).toEqual(secrets);
    await app.stillYou.deleteUser("somebody@app.example");
    expect(await findSecrets()).toEqual([]);
  });
});

describe.runIf(listDatabaseKinds().includes("PostgreSQL"))("PostgreSQL", () => {
  test("is migrated and used through PgBouncer in transaction mode", async () => {
    const { url, stop } = await startPgBouncer();
    const stores = Array.from({ length: 4 }, () => openStore(url));
    const apps = stores.map((store) => createApp({ store }));
    onTestFinished(() => Promise.all(apps.map(({ stillYou }) => stillYou.close())).then(stop));
    await Promise.all(apps.map(({ stillYou }) => stillYou.ready()));
    for (const [index, app] of apps.entries()) {
      const { page } = await app.signInEnrolled(`user-${index}`);
      expect(await page.decide("owner")).toMatchObject({ http: 200 });
      expect(await page.decide("intruder")).toMatchObject({ alarm: true });
    }
  });

  test("that goes silent leaves the app connections, keeps latches in force, and recovers", async () => {
    const { address, drop } = await createDatabase("PostgreSQL");
    let isSilent = false;
    const createSocket = () => {
      const socket = new Socket();
      // Drops what the client sends. `connect` resets `write`, so this replaces it afterwards.
      const write = (...args: unknown[]) => isSilent || Reflect.apply(Socket.prototype.write, socket, args);
      return socket.once("connect", () => Object.assign(socket, { write }));
    };
    const pool = new pg.Pool({ connectionString: address, stream: createSocket, max: 6 });
    const app = createApp({ store: postgresStore(pool) });
    onTestFinished(async () => {
      await app.stillYou.close();
      await pool.end().then(drop);
    });
    const alice = await app.signInEnrolled();
    await alice.page.decide("intruder");

    isSilent = true;
    const responses = [];
    for (let index = 0; index < 12; index += 1) responses.push(await setImmediate([alice.rejectIntruder()]));
    await setImmediate();
    expect(pool.totalCount - pool.idleCount + pool.waitingCount).toBeLessThanOrEqual(3);
    for (const [response] of responses) expect((await response)?.status).toBe(401);
    expect(app.getEvents("store-failure")).not.toEqual([]);

    isSilent = false;
    await expect.poll(async () => (await alice.page.getSession()).http, { timeout: 30_000 }).toBe(200);
    await expect.poll(() => pool.totalCount - pool.idleCount, { timeout: 30_000 }).toBe(0);
  });
});

/** One conformance suite for every store. */

import { hash } from "node:crypto";
import { readFile, stat, writeFile } from "node:fs/promises";
import { Socket } from "node:net";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import pg from "pg";
import { afterEach, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { type Entry, postgresStore, type Store, sqliteStore } from "../../js/src/server/index.ts";
import { memoryStore } from "../../js/src/testing.ts";
import { createApp, DAY_MS } from "./support/app.ts";
import { createDatabase, listDatabaseKinds, openStore } from "./support/databases.ts";
import { createProfile, getProfileBody } from "./support/page.ts";

const createEntry = (fields: Partial<Entry> = {}): Entry => ({
  user: "u",
  name: "n",
  version: "1",
  expiresAt: 4_000_000_000_000,
  value: "{}",
  ...fields,
});

describe.each(["memory", ...listDatabaseKinds()] as const)("the %s store", (kind) => {
  let store: Store;
  let drop: (() => Promise<void>) | undefined;

  beforeEach(async () => {
    const database = kind === "memory" ? undefined : await createDatabase(kind);
    store = database ? openStore(database.address) : memoryStore();
    drop = database?.drop;
  });

  afterEach(async () => {
    await store.close();
    await drop?.();
  });

  test("gives back what was written, large or shaped like SQL", async () => {
    const written = createEntry({
      user: "'; drop table stillyou_records; --",
      name: "%",
      value: "é😀?$1".repeat(60_000),
    });
    expect(await store.swap(undefined, written)).toBe(true);
    expect(await store.get(written.user, "%")).toEqual(written);
    expect(await store.list(written.user)).toEqual([written]);
    expect([await store.get(written.user, "n"), await store.list("u")]).toEqual([undefined, []]);
  });

  test("writes and removes only the version that was read", async () => {
    const [first, second] = [createEntry(), createEntry({ version: "2", expiresAt: 5, value: "[]" })];
    expect(await store.swap(first, second)).toBe(false);
    expect(await store.swap(undefined, first)).toBe(true);
    expect(await store.swap(undefined, second)).toBe(false);
    expect(await store.swap(first, second)).toBe(true);
    expect(await store.swap(first, createEntry({ version: "3" }))).toBe(false);
    expect(await store.remove(first)).toBe(false);
    expect(await store.get("u", "n")).toEqual(second);
    expect(await store.remove(second)).toBe(true);
    expect(await store.get("u", "n")).toBeUndefined();
  });

  test.each([true, false])("lets one of many simultaneous writers win; durable: %s", async (durable) => {
    for (const round of ["insert", "update", "update again"]) {
      const previous = await store.get("u", "n");
      const competitors = Array.from({ length: 20 }, (_, index) => createEntry({ version: round + index }));
      const won = await Promise.all(
        competitors.map((competitor) => store.swap(previous, competitor, { durable })),
      );
      expect(won.filter(Boolean)).toHaveLength(1);
      expect(await store.get("u", "n")).toEqual(competitors[won.indexOf(true)]);
    }
  });

  test("pages through users", async () => {
    const users = ["a", "B", "_c", "-d", "e"];
    for (const user of users) await store.swap(undefined, createEntry({ user }));
    await store.swap(undefined, createEntry({ user: "f", name: "other" }));
    const first = await store.users("n", "", 3);
    expect(first).toHaveLength(3);
    expect([...first, ...(await store.users("n", first[2] ?? "", 3))].sort()).toEqual(users.sort());
  });

  test("sweeps what has expired, a batch at a time", async () => {
    for (const expiresAt of [1, 2, 3, 4])
      await store.swap(undefined, createEntry({ name: `n${expiresAt}`, expiresAt }));
    expect([await store.sweep(3, 2), await store.sweep(3, 2), await store.sweep(3, 2)]).toEqual([2, 1, 0]);
    expect(await store.list("u")).toMatchObject([{ expiresAt: 4 }]);
  });

  test("carries a session from enrollment to expiry", async () => {
    const app = createApp({ store });
    const alice = await app.signInEnrolled();
    const proof = alice.page.signProof();
    const checks = await Promise.all(Array.from({ length: 8 }, () => alice.check(proof)));
    expect(checks.filter((check) => check.allowed)).toHaveLength(1);
    await alice.page.decide("intruder");
    app.restart({});
    expect(await alice.check()).toMatchObject({ status: "intruder" });
    expect(getProfileBody((await alice.page.bind()).profile)).toBe("the profile of alice");
    app.clock.advance(402 * DAY_MS);
    expect(await app.stillYou.removeExpired()).toBe(4);
    expect(await app.dumpRecords()).toEqual([]);
  });
});

test.each([false, true])(
  "a key that version 0.1.0 bound stays bound, and becomes known; latched: %s",
  async (alarm) => {
    const app = createApp();
    const { page, check } = await app.signInEnrolled();
    if (alarm) await page.decide("intruder");
    for (const stored of await app.dumpRecords()) {
      const { keys, initialLatchCount, ...value } = JSON.parse(stored.value);
      const key = `${page.device.jwk.x}.${page.device.jwk.y}`;
      if (stored.name === "account") await app.store.remove(stored);
      if (stored.name.startsWith("session:"))
        await app.store.swap(stored, { ...stored, version: "1", value: JSON.stringify({ ...value, key }) });
    }
    expect(await check(page.signProof())).toMatchObject({ status: alarm ? "intruder" : "owner" });
    await page.bind();
    expect(await app.signInOn(page.device, null).page.bind()).toMatchObject({ http: 200, alarm });
  },
);

describe.each(listDatabaseKinds())("%s", (kind) => {
  test("is migrated once by servers that start together", async () => {
    const { address, drop } = await createDatabase(kind);
    const stores = Array.from({ length: 4 }, () => openStore(address));
    onTestFinished(() => Promise.all(stores.map((store) => store.close())).then(drop));
    const won = await Promise.all(stores.map((store) => store.swap(undefined, createEntry())));
    expect(won.filter(Boolean)).toHaveLength(1);
  });
});

describe("a SQLite file", () => {
  async function createFilePath(): Promise<string> {
    const { address, drop } = await createDatabase("SQLite");
    onTestFinished(drop);
    return address;
  }

  function createFileApp(path: string) {
    const app = createApp({ store: sqliteStore(path) });
    onTestFinished(() => app.stillYou.close());
    return app;
  }

  test("is made at first use, in a new directory, for its owner alone", async () => {
    const path = join(dirname(await createFilePath()), "new", "state.sqlite");
    const { stillYou } = createFileApp(path);
    await expect(stat(path)).rejects.toThrow("ENOENT");
    await stillYou.ready();
    expect((await stat(path)).mode & 0o777).toBe(0o600);
  });

  test("that another server is making at that moment is waited for", async () => {
    const file = await createFilePath();
    const competitor = new DatabaseSync(file);
    competitor.exec("begin immediate");
    setTimeout(() => competitor.close(), 200);
    await expect(createFileApp(file).stillYou.ready()).resolves.toBeUndefined();
  });

  test("that cannot be made gets an error that points to PostgreSQL", async () => {
    const file = await createFilePath();
    await writeFile(file, "");
    const app = createFileApp(join(file, "state.sqlite"));
    const error = { code: "read_only", message: expect.stringContaining("PostgreSQL") };
    await expect(app.stillYou.ready()).rejects.toMatchObject(error);
    expect(await app.signIn().page.getSession()).toMatchObject({ http: 503, message: error.message });
    expect(app.events).toMatchObject([{ type: "store-failure", error }]);
  });

  test("that is no database is left as it is, and tried again later", async () => {
    const file = await createFilePath();
    await writeFile(file, "a file of the app's own ".repeat(100));
    const { stillYou } = createFileApp(file);
    await expect(stillYou.ready()).rejects.toMatchObject({ code: "failed" });
    expect(await readFile(file, "utf8")).toBe("a file of the app's own ".repeat(100));
    await writeFile(file, "");
    await expect(stillYou.ready()).resolves.toBeUndefined();
  });

  test("that another program locks fails the write, and works again afterwards", async () => {
    const file = await createFilePath();
    const app = createFileApp(file);
    const { page } = await app.signInEnrolled();
    await page.decide("owner");
    const other = new DatabaseSync(file);
    other.exec("begin immediate");
    expect(await page.decide("unknown")).toMatchObject({ http: 503 });
    other.exec("commit");
    other.close();
    expect(await page.upload(createProfile("later"))).toMatchObject({ http: 200 });
    expect(await page.decide("intruder")).toMatchObject({ http: 200 });
    const reopened = await createFileApp(file).stillYou.exportUser("alice");
    expect([getProfileBody(reopened.profile?.data), reopened.sessions[0]?.status]).toEqual([
      "later",
      "intruder",
    ]);
  });

  test("of the first schema still opens, with its profile, consent and latch", async () => {
    const file = await createFilePath();
    const database = new DatabaseSync(file);
    database.exec(await readFile(new URL("fixtures/database-001.sql", import.meta.url), "utf8"));
    database.close();
    const app = createFileApp(file);
    expect(await app.signIn().check()).toMatchObject({ status: "intruder" });
    const { profile, consents } = await app.stillYou.exportUser("alice");
    expect(profile?.hash).toBe(hash("sha256", Buffer.from(profile?.data ?? "", "base64url"), "base64url"));
    expect(consents).toMatchObject([{ consent: "notice-v1" }]);

    const { admin } = app.stillYou;
    expect(await admin.getOverview()).toMatchObject({ userCount: 1, lockCount: 1 });
    expect((await admin.listLocks()).items).toMatchObject([{ userId: null, at: "2026-01-05T09:00:00.000Z" }]);
    await admin.unlockUser("alice");
    expect(await admin.getUser("alice")).toMatchObject({ locked: false, profile: { createdAt: null } });
    expect((await admin.listLocks()).items).toEqual([]);
  });
});

test.runIf(listDatabaseKinds().includes("PostgreSQL"))(
  "losing PostgreSQL's connections, busy or idle, fails one request",
  async () => {
    const { address, drop } = await createDatabase("PostgreSQL");
    const sockets: Socket[] = [];
    const stream = () => sockets[sockets.push(new Socket()) - 1];
    const pool = new pg.Pool({ connectionString: address, stream });
    onTestFinished(() => pool.end().then(drop));
    const app = createApp({ store: postgresStore(pool) });
    const alice = await app.signInEnrolled();
    await app.stillYou.removeExpired();
    await Promise.all([alice.check(), alice.check(), alice.check()]);

    pool.once("acquire", () => queueMicrotask(() => sockets.map((socket) => socket.destroy())));
    expect(await alice.check()).toMatchObject({ reason: "store-failure", allowed: false });
    await expect
      .poll(async () => (await alice.check(alice.page.signProof())).allowed, { timeout: 20_000 })
      .toBe(true);
  },
);

import { MIGRATION_TIMEOUT_MS } from "../limits.ts";
import type { Entry, Store } from "./store.ts";
import type { Database, RunSql, Tables } from "./tables.ts";
import { runWithTimeout } from "./timeout.ts";

/** A row of the table of records. */
export type RecordRow = Tables["stillyou_records"];

/** A swap that leaves the expiry as it is. */
export interface Rewrite {
  readonly previous: Entry;
  readonly next: Entry;
}

/** An open, migrated database. Each driver has its own fast path for the two statements that a decision needs. */
export interface SqlConnection {
  /** Its writes are durable. */
  runSql: RunSql;
  readRecord(user: string, name: string): Promise<RecordRow | undefined>;
  /** Swaps without waiting for the disk. It may return false for a record that another transaction has locked. */
  rewriteRecord(rewrite: Rewrite): Promise<boolean>;
  /** Swaps with one flush for many requests, in a database that does not group commits by itself. */
  rewriteRecordDurably?(rewrite: Rewrite): Promise<boolean>;
  purge?(): Promise<void>;
  close(): Promise<void>;
}

/** A store that also holds the history tables. */
interface SqlStore extends Store {
  runSql: RunSql;
}

const TABLE = "stillyou_records";

/** The way to the history tables of `store`, unless the app has implemented the store itself. */
export function getSqlRunner(store: Store): RunSql | undefined {
  return (store as Partial<SqlStore>).runSql;
}

/** Opens and migrates `store`, which may take longer than a request would wait. */
export async function waitUntilOpen(store: Store): Promise<void> {
  await runWithTimeout(async () => getSqlRunner(store)?.(async () => {}), MIGRATION_TIMEOUT_MS);
}

/**
 * The store on any SQL database. It opens at first use, so that importing an app for a build touches nothing,
 * and opens again after a failure.
 */
export function createSqlStore(open: () => Promise<SqlConnection>): SqlStore {
  let opening: Promise<SqlConnection> | undefined;
  const getConnection = () => {
    opening ??= open().catch((error) => {
      opening = undefined;
      throw error;
    });
    return opening;
  };
  const runSql: RunSql = async (query) => (await getConnection()).runSql(query);

  return {
    runSql,

    async get(user, name) {
      const row = await (await getConnection()).readRecord(user, name);
      return row && toEntry(row);
    },

    async list(user) {
      const rows = await runSql((db) =>
        db.selectFrom(TABLE).selectAll().where("user_tag", "=", user).execute(),
      );
      return rows.map(toEntry);
    },

    async users(name, after, limit) {
      const rows = await runSql((db) =>
        db
          .selectFrom(TABLE)
          .select("user_tag")
          .where("name", "=", name)
          .where("user_tag", ">", after)
          .orderBy("user_tag")
          .limit(limit)
          .execute(),
      );
      return rows.map((row) => row.user_tag);
    },

    async swap(previous, next, options) {
      if (!previous) return runSql((db) => insertRecord(db, next));
      const { rewriteRecord, rewriteRecordDurably } = await getConnection();
      const rewrite = options?.durable === false ? rewriteRecord : rewriteRecordDurably;
      if (rewrite && next.expiresAt === previous.expiresAt) return rewrite({ previous, next });
      return runSql((db) => updateRecord(db, previous, next));
    },

    async remove({ user, name, version }) {
      const { numDeletedRows } = await runSql((db) =>
        db
          .deleteFrom(TABLE)
          .where((where) => where.and({ user_tag: user, name, version }))
          .executeTakeFirstOrThrow(),
      );
      return numDeletedRows === 1n;
    },

    sweep: (now, limit) => runSql((db) => deleteExpiredRecords(db, now, limit)),

    purge: async () => (await getConnection()).purge?.(),

    async close() {
      const connection = await opening?.catch(() => undefined);
      opening = undefined;
      await connection?.close();
    },
  };
}

async function insertRecord(
  db: Database,
  { user, name, version, expiresAt, value }: Entry,
): Promise<boolean> {
  const { numInsertedOrUpdatedRows } = await db
    .insertInto(TABLE)
    .values({ user_tag: user, name, version, expires_at: expiresAt, value })
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirstOrThrow();
  return numInsertedOrUpdatedRows === 1n;
}

async function updateRecord(db: Database, { user, name, version }: Entry, next: Entry): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable(TABLE)
    .set({ version: next.version, value: next.value, expires_at: next.expiresAt })
    .where((where) => where.and({ user_tag: user, name, version }))
    .executeTakeFirstOrThrow();
  return numUpdatedRows === 1n;
}

async function deleteExpiredRecords(db: Database, now: number, limit: number): Promise<number> {
  const expired = db
    .selectFrom(TABLE)
    .select(["user_tag", "name"])
    .where("expires_at", "<=", now)
    .limit(limit);
  const { numDeletedRows } = await db
    .deleteFrom(TABLE)
    .where((where) => where(where.refTuple("user_tag", "name"), "in", expired.$asTuple("user_tag", "name")))
    // PostgreSQL checks only this outer condition again if the row is renewed in the meantime.
    .where("expires_at", "<=", now)
    .executeTakeFirstOrThrow();
  return Number(numDeletedRows);
}

function toEntry({ user_tag, name, version, expires_at, value }: RecordRow): Entry {
  // `pg` returns a bigint as a string.
  return { user: user_tag, name, version, expiresAt: Number(expires_at), value };
}

import { CompiledQuery, Kysely, PostgresAdapter, PostgresDialect, type PostgresPool, sql } from "kysely";
import { MIGRATION_TIMEOUT_MS, STORE_TIMEOUT_MS } from "../limits.ts";
import { createBatcher } from "./batch.ts";
import { migrateToLatest } from "./migrations/index.ts";
import { type Pool, sharePool } from "./postgres-pool.ts";
import { createSqlStore, type RecordRow, type Rewrite } from "./sql.ts";
import type { Store } from "./store.ts";
import type { Database, Tables } from "./tables.ts";

type RecordKey = readonly [user: string, name: string];

/** The key of the advisory lock that serializes migrations: "stillyou" in ASCII. */
const MIGRATION_LOCK_KEY = 0x7374_696c_6c79_6f75n;

const SELECT_RECORDS = `
  select requested.position, record.*
  from unnest($1::text[], $2::text[]) with ordinality as requested (user_tag, name, position)
  cross join lateral (
    select * from stillyou_records where user_tag = requested.user_tag and name = requested.name limit 1
  ) as record`;

// Skipping locked rows keeps two servers' batches from deadlocking. The setting lasts for this statement only.
const REWRITE_RECORDS = `
  update stillyou_records set version = rewrite.next_version, value = rewrite.value
  from unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::text[]) with ordinality
    as rewrite (user_tag, name, version, next_version, value, position)
  cross join lateral (
    select ctid as row_id from stillyou_records
    where user_tag = rewrite.user_tag and name = rewrite.name and version = rewrite.version
    for update skip locked
  ) as locked
  where stillyou_records.ctid = locked.row_id
  returning rewrite.position, set_config('synchronous_commit', 'off', true)`;

/**
 * A store that any number of servers can share, directly or through PgBouncer. It creates its tables in the
 * connection's current schema at first use. The `pg` pool stays the app's to end.
 */
export function postgresStore(pool: Pool): Store {
  const createPool = sharePool(pool);
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool: createPool(STORE_TIMEOUT_MS) }) });
  return createSqlStore(async () => {
    // Without a schema, the migrator would take another schema's tables for its own.
    const { rows } = await sql<{ schema: string }>`select current_schema() as schema`.execute(db);
    await migrateWithLock(createPool(MIGRATION_TIMEOUT_MS), rows[0]?.schema);
    const readRecord = createBatcher((keys: RecordKey[]) => selectRecords(db, keys));
    return {
      runSql: (query) => query(db),
      readRecord: (user, name) => readRecord([user, name]),
      rewriteRecord: createBatcher((rewrites: Rewrite[]) => rewriteRecords(db, rewrites)),
      close: async () => {},
    };
  });
}

async function selectRecords(db: Database, keys: RecordKey[]): Promise<(RecordRow | undefined)[]> {
  const parameters = [keys.map(([user]) => user), keys.map(([, name]) => name)];
  return executeBatch<RecordRow>(db, SELECT_RECORDS, parameters);
}

async function rewriteRecords(db: Database, rewrites: Rewrite[]): Promise<boolean[]> {
  const rows = await executeBatch(db, REWRITE_RECORDS, [
    rewrites.map(({ next }) => next.user),
    rewrites.map(({ next }) => next.name),
    rewrites.map(({ previous }) => previous.version),
    rewrites.map(({ next }) => next.version),
    rewrites.map(({ next }) => next.value),
  ]);
  return rewrites.map((_, index) => rows[index] !== undefined);
}

/** Runs a statement over array parameters. Each row is returned at the index of the input that its `position` names. */
async function executeBatch<Row>(
  db: Database,
  text: string,
  parameters: string[][],
): Promise<(Row | undefined)[]> {
  const { rows } = await db.executeQuery<Row & { position: string }>(CompiledQuery.raw(text, parameters));
  const results: Row[] = [];
  for (const row of rows) results[Number(row.position) - 1] = row;
  return results;
}

/** Kysely's own lock belongs to a session, and PgBouncer in transaction mode would release it on another one. */
class UnlockedAdapter extends PostgresAdapter {
  override async acquireMigrationLock(): Promise<void> {}
  override async releaseMigrationLock(): Promise<void> {}
}

async function migrateWithLock(pool: PostgresPool, schema: string | undefined): Promise<void> {
  const dialect = Object.assign(new PostgresDialect({ pool }), {
    createAdapter: () => new UnlockedAdapter(),
  });
  await new Kysely<Tables>({ dialect }).transaction().execute(async (transaction) => {
    await sql`select pg_advisory_xact_lock(${sql.lit(MIGRATION_LOCK_KEY)})`.execute(transaction);
    await migrateToLatest(transaction, { binaryCollation: '"C"', schema });
  });
}

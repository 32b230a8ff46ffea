import { access, constants, mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { DatabaseSync, type SQLInputValue } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { Kysely, type SqliteDatabase, SqliteDialect, type SqliteStatement } from "kysely";
import QuickLRU from "quick-lru";
import { createBatcher } from "./batch.ts";
import { StoreError } from "./error.ts";
import { migrateToLatest } from "./migrations/index.ts";
import { createSqlStore, type RecordRow, type Rewrite, type SqlConnection } from "./sql.ts";
import type { Store } from "./store.ts";
import type { Tables } from "./tables.ts";

/** How long to wait for another process that has the file locked. */
const LOCK_TIMEOUT_MS = 2_000;
const MAX_RETRY_DELAY_MS = 20;
const SQLITE_BUSY = 5;

// There is no busy timeout, as SQLite would block the event loop for it. What is deleted is overwritten.
// The cache and the log may each take 16 MB, as rarer checkpoints write a busy page less often.
const PRAGMAS = `
  pragma journal_mode = wal;
  pragma synchronous = full;
  pragma fullfsync = on;
  pragma secure_delete = on;
  pragma cache_size = -16000;
  pragma wal_autocheckpoint = 4000;
`;

/** A store in one SQLite file, for servers on one machine. The file is created at first use, for its owner alone. */
export function sqliteStore(path = "stillyou.sqlite"): Store {
  return createSqlStore(async () => {
    if (path !== ":memory:") await ensureWritable(path);
    const database = new DatabaseSync(path, { timeout: 0 });
    try {
      return await createConnection(database);
    } catch (error) {
      database.close();
      throw error;
    }
  });
}

async function createConnection(database: DatabaseSync): Promise<SqlConnection> {
  const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database: adaptForKysely(database) }) });
  await retryWhileLocked(() => database.exec(PRAGMAS));
  await retryWhileLocked(() => database.exec("begin immediate"));
  await migrateToLatest(db, { binaryCollation: "binary" });
  database.exec("commit");

  const select = database.prepare("select * from stillyou_records where user_tag = ? and name = ?");
  const update = database.prepare(
    "update stillyou_records set version = ?, value = ? where user_tag = ? and name = ? and version = ?",
  );
  const runTransaction = prepareTransaction(database);
  const createRewriter = (synchronous: Synchronous) => {
    const applyRewrite = ({ previous, next }: Rewrite) =>
      update.run(next.version, next.value, next.user, next.name, previous.version).changes === 1;
    return createBatcher((rewrites: Rewrite[]) =>
      retryWhileLocked(() => runTransaction(synchronous, () => rewrites.map(applyRewrite))),
    );
  };
  return {
    runSql: (query) => retryWhileLocked(() => query(db)),
    readRecord: (user, name) => retryWhileLocked(() => select.get(user, name) as RecordRow | undefined),
    rewriteRecord: createRewriter("normal"),
    rewriteRecordDurably: createRewriter("full"),
    purge: () => retryWhileLocked(() => truncateLog(database)),
    close: async () => database.close(),
  };
}

/** A commit always survives the process. With `full` it is also flushed to the disk. */
type Synchronous = "normal" | "full";

/** Returns a function that runs `write` in a transaction. */
function prepareTransaction(database: DatabaseSync): <T>(synchronous: Synchronous, write: () => T) => T {
  const [begin, commit] = [database.prepare("begin immediate"), database.prepare("commit")];
  return (synchronous, write) => {
    try {
      database.exec(`pragma synchronous = ${synchronous}`);
      begin.run();
      const result = write();
      commit.run();
      return result;
    } finally {
      if (database.isTransaction) database.exec("rollback");
      database.exec("pragma synchronous = full");
    }
  };
}

/** Empties the write-ahead log, which holds earlier versions of deleted rows. */
function truncateLog(database: DatabaseSync): void {
  if (database.prepare("pragma wal_checkpoint(truncate)").get()?.busy) {
    throw Object.assign(new Error("Another connection is using the write-ahead log."), {
      errcode: SQLITE_BUSY,
    });
  }
}

async function retryWhileLocked<T>(operation: () => T | Promise<T>): Promise<T> {
  let deadline: number | undefined;
  for (let delayMs = 1; ; delayMs = Math.min(2 * delayMs, MAX_RETRY_DELAY_MS)) {
    try {
      return await operation();
    } catch (cause) {
      // The low byte of an extended result code is its primary code.
      if ((((cause as { errcode?: number }).errcode ?? 0) & 0xff) !== SQLITE_BUSY) throw cause;
      deadline ??= performance.now() + LOCK_TIMEOUT_MS;
      if (performance.now() > deadline) {
        throw new StoreError("timeout", "Another process has kept the SQLite file locked.", { cause });
      }
    }
    await sleep(delayMs);
  }
}

async function ensureWritable(path: string): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    // Never open a file that exists: closing it would drop the locks of this process's other connections.
    await writeFile(path, "", { flag: "wx", mode: 0o600 }).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "EEXIST") throw error;
    });
    // The write-ahead log goes beside the file.
    await Promise.all([access(path, constants.W_OK), access(dirname(path), constants.W_OK)]);
  } catch (cause) {
    const message =
      "The SQLite file cannot be written. Where the disk is read-only, as on serverless hosts, use PostgreSQL: " +
      "`store: postgresStore(pool)`. Otherwise give `sqliteStore` a writable path.";
    throw new StoreError("read_only", message, { cause });
  }
}

/** Kysely expects the interface of better-sqlite3. It also prepares every query anew, which costs more than running it. */
function adaptForKysely(database: DatabaseSync): SqliteDatabase {
  const statements = new QuickLRU<string, SqliteStatement>({ maxSize: 128 });
  return {
    close: () => database.close(),
    prepare(sql) {
      const statement = statements.get(sql) ?? prepareStatement(database, sql);
      statements.set(sql, statement);
      return statement;
    },
  };
}

function prepareStatement(database: DatabaseSync, sql: string): SqliteStatement {
  const statement = database.prepare(sql);
  return {
    reader: statement.columns().length > 0,
    all: (parameters) => statement.all(...(parameters as SQLInputValue[])),
    run: (parameters) => statement.run(...(parameters as SQLInputValue[])),
    iterate: (parameters) => statement.iterate(...(parameters as SQLInputValue[])),
  };
}

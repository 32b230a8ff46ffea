import type { SelectQueryBuilder } from "kysely";
import { sql } from "kysely";
import type { Page, PageQuery } from "../admin/types.ts";
import { StoreError } from "../store/error.ts";
import { BATCH_SIZE, removeInBatches } from "../store/records.ts";
import { getIdPrefix } from "../store/row-id.ts";
import type { Database, RunSql, Tables } from "../store/tables.ts";
import { runWithTimeout } from "../store/timeout.ts";
import type { GetTime } from "../time.ts";

/** The tables whose rows have an id that sorts by time. */
const EVENT_TABLES = ["stillyou_alarms", "stillyou_timeline", "stillyou_audit", "stillyou_outbox"] as const;
const DEFAULT_PAGE_SIZE = 50;

/** Access to the history tables. A store that the app has implemented itself has none. */
export class HistoryTables {
  readonly #runSql: RunSql | undefined;
  readonly #retentionMs: number;
  readonly #getTime: GetTime;

  constructor(runSql: RunSql | undefined, retentionMs: number, getTime: GetTime) {
    this.#runSql = runSql;
    this.#retentionMs = retentionMs;
    this.#getTime = getTime;
  }

  /** Whether the store has the tables. */
  get isEnabled(): boolean {
    return this.#runSql !== undefined;
  }

  /** The time before which history has expired. */
  get retentionStart(): number {
    return this.#getTime() - this.#retentionMs;
  }

  /** Runs one statement. It rejects if there are no tables. */
  async execute<T>(query: (db: Database) => Promise<T>): Promise<T> {
    const runSql = this.#runSql;
    if (!runSql) throw new StoreError("failed", "Only `sqliteStore` and `postgresStore` keep history.");
    return runWithTimeout(() => runSql(query));
  }

  /** Runs one statement, or does nothing if there are no tables. */
  async executeIfEnabled<T>(query: (db: Database) => Promise<T>): Promise<T | undefined> {
    return this.isEnabled ? this.execute(query) : undefined;
  }

  /** One page of the unexpired rows that `select` builds, newest first. */
  async readPage<Table extends keyof Tables, Row extends { id: string }, Item>(
    select: (db: Database) => SelectQueryBuilder<Tables, Table, Row>,
    query: PageQuery,
    toItem: (row: Row) => Item,
  ): Promise<Page<Item>> {
    const id = sql.ref<string>("id");
    const rows = await this.execute((db) =>
      select(db)
        .where(id, ">=", getIdPrefix(this.retentionStart))
        .$if(query.cursor !== undefined, (builder) => builder.where(id, "<", query.cursor ?? ""))
        .orderBy(id, "desc")
        .limit(getRowLimit(query))
        .execute(),
    );
    return createPage(rows as Row[], query, toItem, (row) => row.id);
  }

  /** Deletes the rows of `table` whose `column` is less than `bound`, in batches by the unique column `key`. */
  async deleteBefore(
    table: keyof Tables,
    key: string,
    column: string,
    bound: string | number,
  ): Promise<void> {
    const [from, keyColumn] = [sql.table(table), sql.ref(key)];
    const isExpired = sql`${sql.ref(column)} < ${bound}`;
    const statement = sql`delete from ${from} where ${isExpired} and ${keyColumn} in
      (select ${keyColumn} from ${from} where ${isExpired} limit ${BATCH_SIZE})`;
    await removeInBatches(async () =>
      Number((await this.executeIfEnabled((db) => statement.execute(db)))?.numAffectedRows ?? 0),
    );
  }

  /** Deletes the expired rows of the tables that sort by time. */
  async removeExpired(): Promise<void> {
    for (const table of EVENT_TABLES)
      await this.deleteBefore(table, "id", "id", getIdPrefix(this.retentionStart));
  }

  /** Deletes a user's rows. The audit log keeps its entries, which hold only the user's tag. */
  async removeUser(userTag: string): Promise<void> {
    for (const table of [
      "stillyou_users",
      "stillyou_alarms",
      "stillyou_timeline",
      "stillyou_outbox",
    ] as const) {
      await this.executeIfEnabled((db) => db.deleteFrom(table).where("user_tag", "=", userTag).execute());
    }
  }
}

/** How many rows to read for a page: one more than it holds, which shows whether another follows. */
export function getRowLimit({ limit = DEFAULT_PAGE_SIZE }: PageQuery): number {
  return limit + 1;
}

/** Builds a page from up to `getRowLimit(query)` rows. */
export function createPage<Row, Item>(
  rows: Row[],
  query: PageQuery,
  toItem: (row: Row) => Item,
  getCursor: (row: Row) => string,
): Page<Item> {
  const pageRows = rows.slice(0, getRowLimit(query) - 1);
  const lastRow = pageRows.length < rows.length ? pageRows.at(-1) : undefined;
  return { items: pageRows.map(toItem), nextCursor: lastRow ? getCursor(lastRow) : null };
}

/** The id of the user that the `user_tag` of `table` names, as the column `user_id`. */
export function selectUserId(table: "stillyou_alarms" | "stillyou_audit") {
  const userTag = sql.ref(`${table}.user_tag`);
  return sql<string | null>`(select user_id from stillyou_users where user_tag = ${userTag})`.as("user_id");
}

/** Replaces NUL, which PostgreSQL cannot store. */
export function toStorableText(text: string): string {
  return text.replaceAll("\0", "\uFFFD");
}

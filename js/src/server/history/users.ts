import { sql } from "kysely";
import type { Page, UserQuery, UserSummary } from "../admin/types.ts";
import type { Caller } from "../session/identity.ts";
import type { Telemetry } from "../session/session.ts";
import type { Tables } from "../store/tables.ts";
import { formatTime } from "../time.ts";
import { createPage, getRowLimit, type HistoryTables, toStorableText } from "./tables.ts";

const TABLE = "stillyou_users";
const LAST_CODE_POINT = "\u{10FFFF}";

/** The list of users, and the only table that holds their ids. */
export class UserDirectory {
  readonly #tables: HistoryTables;

  constructor(tables: HistoryTables) {
    this.#tables = tables;
  }

  /** Adds the user, or records that they were seen again. */
  async upsert({ userId, userTag, now }: Caller): Promise<void> {
    const changes = { user_id: toStorableText(userId), last_seen_at: now };
    await this.#tables.executeIfEnabled((db) =>
      db
        .insertInto(TABLE)
        .values({ ...changes, user_tag: userTag, first_seen_at: now })
        .onConflict((conflict) => conflict.column("user_tag").doUpdateSet(changes))
        .execute(),
    );
  }

  async setProgress({ userTag, now }: Caller, { keysProgress, mouseProgress }: Telemetry): Promise<void> {
    await this.#update(userTag, {
      keys_progress: keysProgress,
      mouse_progress: mouseProgress,
      last_seen_at: now,
    });
  }

  /** Returns whether the user was not enrolled before. */
  async markEnrolled({ userTag, now }: Caller): Promise<boolean> {
    const result = await this.#tables.executeIfEnabled((db) =>
      db
        .updateTable(TABLE)
        .set({ enrolled_at: now })
        .where("user_tag", "=", userTag)
        .where("enrolled_at", "is", null)
        .executeTakeFirst(),
    );
    return result?.numUpdatedRows === 1n;
  }

  async clearEnrollment(userTag: string): Promise<void> {
    await this.#update(userTag, { enrolled_at: null, keys_progress: null, mouse_progress: null });
  }

  /** Whether the user has bound a key since their last deletion. */
  async has(userTag: string): Promise<boolean> {
    const row = await this.#tables.executeIfEnabled((db) =>
      db.selectFrom(TABLE).select("user_tag").where("user_tag", "=", userTag).executeTakeFirst(),
    );
    return row !== undefined;
  }

  async get(userTag: string): Promise<UserSummary | null> {
    const row = await this.#tables.execute((db) =>
      db.selectFrom(TABLE).selectAll().where("user_tag", "=", userTag).executeTakeFirst(),
    );
    return row?.user_id ? toSummary(row) : null;
  }

  /** The users whose ids begin with `prefix`, by id. The cursor is the last id. */
  async list(query: UserQuery): Promise<Page<UserSummary>> {
    const prefix = toStorableText(query.prefix ?? "");
    const cursor = query.cursor && toStorableText(query.cursor);
    const rows = await this.#tables.execute((db) =>
      db
        .selectFrom(TABLE)
        .selectAll()
        .where(
          "user_id",
          cursor?.startsWith(prefix) ? ">" : ">=",
          cursor?.startsWith(prefix) ? cursor : prefix,
        )
        .where("user_id", "<", prefix + LAST_CODE_POINT)
        .orderBy("user_id")
        .limit(getRowLimit(query))
        .execute(),
    );
    return createPage(rows, query, toSummary, (row) => row.user_id ?? "");
  }

  async count(): Promise<{ userCount: number; enrolledUserCount: number }> {
    const { rows } = await this.#tables.execute((db) =>
      sql<{ total: number | string; enrolled: number | string }>`select
        (select count(*) from stillyou_users) as total,
        (select count(*) from stillyou_users where enrolled_at is not null) as enrolled`.execute(db),
    );
    return { userCount: Number(rows[0]?.total), enrolledUserCount: Number(rows[0]?.enrolled) };
  }

  /** Deletes the users who were last seen before `timeMs`. */
  removeInactive(timeMs: number): Promise<void> {
    return this.#tables.deleteBefore(TABLE, "user_tag", "last_seen_at", timeMs);
  }

  #update(userTag: string, changes: Partial<Tables[typeof TABLE]>): Promise<unknown> {
    return this.#tables.executeIfEnabled((db) =>
      db.updateTable(TABLE).set(changes).where("user_tag", "=", userTag).execute(),
    );
  }
}

function toSummary(row: Tables[typeof TABLE]): UserSummary {
  return {
    userId: row.user_id ?? "",
    firstSeenAt: formatTime(row.first_seen_at),
    lastSeenAt: formatTime(row.last_seen_at),
    enrolledAt: formatTime(row.enrolled_at),
    keysProgress: row.keys_progress,
    mouseProgress: row.mouse_progress,
  };
}

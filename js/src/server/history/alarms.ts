import type { Insertable } from "kysely";
import type { Alarm, AlarmLabel, Page, PageQuery } from "../admin/types.ts";
import { getIdPrefix } from "../store/row-id.ts";
import type { Database, Tables } from "../store/tables.ts";
import { formatTime } from "../time.ts";
import type { Counters } from "./counters.ts";
import { explainAlarm } from "./explanation.ts";
import { type HistoryTables, selectUserId } from "./tables.ts";

const TABLE = "stillyou_alarms";
type AlarmRow = Tables[typeof TABLE];

/** Selects alarms by the values of their columns. An undefined value selects any. */
export type AlarmFilter = Partial<Pick<AlarmRow, "id" | "user_tag" | "label" | "state" | "ended_epoch">>;

/** How the latches of some alarms ended. */
export type AlarmEnd = Pick<AlarmRow, "ended_at" | "ended_by" | "ended_epoch">;

/** The alarms, with the counts of true and false ones kept in step. */
export class AlarmLog {
  readonly #tables: HistoryTables;
  readonly #counters: Counters;

  constructor(tables: HistoryTables, counters: Counters) {
    this.#tables = tables;
    this.#counters = counters;
  }

  /** Adds an alarm, unless its id exists. Returns whether it did. */
  async insert(row: Omit<Insertable<AlarmRow>, "label">): Promise<boolean> {
    const result = await this.#tables.executeIfEnabled((db) =>
      db
        .insertInto(TABLE)
        .values({ ...row, label: "none" })
        .onConflict((conflict) => conflict.doNothing())
        .executeTakeFirst(),
    );
    return result?.numInsertedOrUpdatedRows === 1n;
  }

  /** Ends the user's locked alarms: those of `sessionTags`, or all. Returns them. */
  async end(userTag: string, end: AlarmEnd, sessionTags?: string[]): Promise<Alarm[]> {
    const rows = await this.#tables.executeIfEnabled((db) =>
      db
        .updateTable(TABLE)
        .set({ ...end, state: "ended" })
        .where("user_tag", "=", userTag)
        // The alarms of one user are far fewer than the locked ones, so this must not use the index on `state`.
        .where("state", "not in", ["ended", "observed"])
        .$if(sessionTags !== undefined, (update) => update.where("session_tag", "in", sessionTags ?? []))
        .returningAll()
        .returning(selectUserId(TABLE))
        .execute(),
    );
    return rows?.map(toAlarm) ?? [];
  }

  /** Sets the label or the person's answer. Returns the alarm, or null if it does not exist. */
  async annotate(
    id: string,
    changes: { label: AlarmLabel | "none" } | { was_me: 0 | 1 },
  ): Promise<Alarm | null> {
    for (;;) {
      const before = await this.#tables.execute((db) => selectAlarms(db, { id }).executeTakeFirst());
      if (!before) return null;
      const { numUpdatedRows } = await this.#tables.execute((db) =>
        db
          .updateTable(TABLE)
          .set(changes)
          .where((where) => where.and({ id, label: before.label, was_me: before.was_me }))
          .executeTakeFirstOrThrow(),
      );
      if (numUpdatedRows === 0n) continue;
      const after = { ...before, ...changes };
      this.#countLabel(before, -1);
      this.#countLabel(after, 1);
      await this.#counters.flush();
      return toAlarm(after);
    }
  }

  /** The tag of the user whose alarm this is. */
  async findUserTag(id: string): Promise<string | undefined> {
    return (await this.#tables.execute((db) => selectAlarms(db, { id }).executeTakeFirst()))?.user_tag;
  }

  list(filter: AlarmFilter, query: PageQuery = {}): Promise<Page<Alarm>> {
    return this.#tables.readPage((db) => selectAlarms(db, filter), query, toAlarm);
  }

  async countLocked(): Promise<number> {
    const { count } = await this.#tables.execute((db) =>
      db
        .selectFrom(TABLE)
        .select(({ fn }) => fn.countAll().as("count"))
        .where("state", "=", "locked")
        .where("id", ">=", getIdPrefix(this.#tables.retentionStart))
        .executeTakeFirstOrThrow(),
    );
    return Number(count);
  }

  #countLabel({ at, label, was_me }: AlarmRow, amount: number): void {
    if (label === "none" && was_me === null) return;
    const isFalse = label === "none" ? was_me === 1 : label === "false";
    this.#counters.add(isFalse ? "falseAlarms" : "trueAlarms", at, amount);
  }
}

function selectAlarms(db: Database, filter: AlarmFilter) {
  return db
    .selectFrom(TABLE)
    .selectAll()
    .select(selectUserId(TABLE))
    .where((where) => where.and(filter));
}

function toAlarm(row: AlarmRow & { user_id: string | null }): Alarm {
  const alarm = {
    id: row.id,
    userId: row.user_id,
    sessionTag: row.session_tag,
    deviceId: row.device_id,
    at: formatTime(row.at),
    observed: row.state === "observed",
    locked: row.state === "locked",
    endedAt: formatTime(row.ended_at),
    endedBy: row.ended_by,
    modality: row.modality,
    riseSeconds: row.rise_seconds,
    profileAgeDays: row.profile_age_days,
    wasMe: row.was_me === null ? null : row.was_me === 1,
    label: row.label === "none" ? null : row.label,
  };
  return { ...alarm, explanation: explainAlarm(alarm) };
}

import { sql } from "kysely";
import type { Statistics } from "../admin/types.ts";
import type { BackgroundTasks } from "../background.ts";
import { HOUR_MS, SECOND_MS } from "../limits.ts";
import type { HistoryTables } from "./tables.ts";

/** A statistic, the count of one reason for a challenge, or the two terms of the pages' mean `falseAlarmsPerHour`. */
export type CounterName = keyof Statistics | `reason:${string}` | "expectedFalseAlarms" | "configuredHours";

/** The sum of one counter over one interval. */
export interface CounterSum {
  /** The index of the interval since 1970. */
  readonly bucket: number;
  readonly name: CounterName;
  readonly value: number;
}

const FLUSH_DELAY_MS = 5 * SECOND_MS;

/** Hourly sums over all users. Increments collect in memory, so that a decision adds no write of its own. */
export class Counters {
  /** The increments that are not stored yet, by hour and name. */
  #pending = new Map<number, Map<CounterName, number>>();
  #flushing: Promise<unknown> = Promise.resolve();
  readonly #tables: HistoryTables;
  readonly #tasks: BackgroundTasks;

  constructor(tables: HistoryTables, tasks: BackgroundTasks) {
    this.#tables = tables;
    this.#tasks = tasks;
  }

  /** Adds `amount` to a counter in the hour of `timeMs`. */
  add(name: CounterName, timeMs: number, amount = 1): void {
    const values = this.#pending.getOrInsertComputed(Math.floor(timeMs / HOUR_MS), () => new Map());
    values.set(name, (values.get(name) ?? 0) + amount);
    this.#tasks.schedule("counters", FLUSH_DELAY_MS, () => this.flush());
  }

  /** Stores the pending increments. If that fails they are dropped, as a write that timed out may still commit. */
  flush(): Promise<void> {
    const flushing = this.#flushing.then(() => this.#writePending());
    this.#flushing = flushing.catch(() => {});
    return flushing;
  }

  /** The sums for each interval of `intervalMs` from `fromMs` on. Both are whole hours. */
  async readSums(fromMs: number, intervalMs: number): Promise<CounterSum[]> {
    await this.flush();
    const bucket = sql<number>`hour / ${sql.lit(intervalMs / HOUR_MS)}`;
    return this.#tables.execute((db) =>
      db
        .selectFrom("stillyou_counters")
        .select(({ fn }) => [bucket.as("bucket"), "name", fn.sum<number>("value").as("value")])
        .where("hour", ">=", Math.max(fromMs / HOUR_MS, this.#firstHour))
        .groupBy([bucket, "name"])
        .$castTo<CounterSum>()
        .execute(),
    );
  }

  async removeExpired(): Promise<void> {
    await this.#tables.executeIfEnabled((db) =>
      db.deleteFrom("stillyou_counters").where("hour", "<", this.#firstHour).execute(),
    );
  }

  get #firstHour(): number {
    return Math.floor(this.#tables.retentionStart / HOUR_MS);
  }

  async #writePending(): Promise<void> {
    const pending = this.#pending;
    this.#pending = new Map();
    for (const [hour, values] of pending) {
      // Every server locks the rows in the same order, so two flushes cannot deadlock.
      const rows = [...values.keys()].sort().map((name) => ({ hour, name, value: values.get(name) ?? 0 }));
      await this.#tables.executeIfEnabled((db) =>
        db
          .insertInto("stillyou_counters")
          .values(rows)
          .onConflict((conflict) =>
            conflict
              .columns(["hour", "name"])
              .doUpdateSet({ value: sql`stillyou_counters.value + excluded.value` }),
          )
          .execute(),
      );
    }
  }
}

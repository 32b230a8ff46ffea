import { randomUUID } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import QuickLRU from "quick-lru";
import type { GetTime } from "../time.ts";
import type { Entry, Store, WriteOptions } from "./store.ts";
import { runWithTimeout } from "./timeout.ts";

/** A record's value, and when it expires. */
export interface Stored<T> {
  readonly value: T;
  readonly expiresAt: number;
}

/** Returns the next record: the same one to write nothing, or undefined to remove it. It may run more than once. */
export type Change<T> = (
  current: Stored<T> | undefined,
) => Stored<T> | undefined | Promise<Stored<T> | undefined>;

interface Update<T> {
  readonly user: string;
  readonly name: string;
  readonly cacheKey: string;
  readonly change: Change<T>;
  readonly options: WriteOptions | undefined;
}

/** How many rows one statement of a long operation handles. */
export const BATCH_SIZE = 500;
const MAX_ATTEMPTS = 64;
/** Enough for a busy session's record, and not for a profile. */
const MAX_CACHED_LENGTH = 2048;

/** The expiry after use at `now`. It moves only in steps of 1%, so that most page loads write nothing. */
export function getRenewedExpiry({ expiresAt }: Stored<unknown>, now: number, lifetimeMs: number): number {
  return Math.abs(now + lifetimeMs - expiresAt) > lifetimeMs / 100 ? now + lifetimeMs : expiresAt;
}

/** Calls `removeBatch` until it removes fewer than BATCH_SIZE rows, yielding to requests in between. Returns the total. */
export async function removeInBatches(removeBatch: () => Promise<number>): Promise<number> {
  for (let total = 0; ; await setImmediate()) {
    const removedCount = await removeBatch();
    total += removedCount;
    if (removedCount < BATCH_SIZE) return total;
  }
}

/** JSON records over a store. An expired record reads as absent, and every failure is a StoreError. */
export class Records {
  readonly #store: Store;
  readonly #getTime: GetTime;
  /** The last queued update of each record. Updates in one process are serialized, so they lose no swaps to each other. */
  readonly #queues = new Map<string, Promise<unknown>>();
  /** What this process last wrote. It is only ever the expected value of a swap, and never answers a read. */
  readonly #lastWritten = new QuickLRU<string, { entry: Entry; stored: Stored<unknown> }>({
    maxSize: 16_384,
  });

  constructor(store: Store, getTime: GetTime) {
    this.#store = store;
    this.#getTime = getTime;
  }

  /** One record. */
  get<T>(user: string, name: string): Promise<Stored<T> | undefined> {
    return runWithTimeout(async () => this.#decode<T>(await this.#store.get(user, name)));
  }

  /** A user's records whose names begin with `prefix`, by name. */
  list<T>(user: string, prefix: string): Promise<Map<string, T>> {
    return runWithTimeout(async () => {
      const values = new Map<string, T>();
      for (const entry of await this.#store.list(user)) {
        const stored = entry.name.startsWith(prefix) && this.#decode<T>(entry);
        if (stored) values.set(entry.name, stored.value);
      }
      return values;
    });
  }

  /** Every user who has a record called `name`. It yields to the event loop before each, as SQLite never does. */
  async *listUsers(name: string): AsyncGenerator<string> {
    for (let cursor: string | undefined = ""; cursor !== undefined; ) {
      const after = cursor;
      const batch: string[] = await runWithTimeout(() => this.#store.users(name, after, BATCH_SIZE));
      for (const user of batch) yield await setImmediate(user);
      cursor = batch.at(-1);
    }
  }

  /** Changes one record atomically. If `change` throws, nothing is written. */
  async update<T>(user: string, name: string, change: Change<T>, options?: WriteOptions): Promise<void> {
    const cacheKey = `${user} ${name}`;
    const applyUpdate = () => this.#apply({ user, name, cacheKey, change, options });
    const predecessor = this.#queues.get(cacheKey);
    const update = runWithTimeout(() =>
      predecessor ? predecessor.then(applyUpdate, applyUpdate) : applyUpdate(),
    );
    this.#queues.set(cacheKey, update);
    try {
      await update;
    } finally {
      if (this.#queues.get(cacheKey) === update) this.#queues.delete(cacheKey);
    }
  }

  /** Removes the expired records, and returns how many. */
  removeExpired(): Promise<number> {
    return removeInBatches(() =>
      runWithTimeout(() => this.#store.sweep(Math.floor(this.#getTime()), BATCH_SIZE)),
    );
  }

  /** Erases removed records from the store's logs. */
  purge(): Promise<void> {
    return runWithTimeout(async () => this.#store.purge?.());
  }

  async #apply<T>(update: Update<T>): Promise<void> {
    if (await this.#applyOptimistically(update)) return;
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt += 1) {
      // A write that is not durable fails on a locked row, whereas a durable one waits for it.
      const options = attempt === 0 ? update.options : undefined;
      const entry = await this.#store.get(update.user, update.name);
      const current = this.#decode<T>(entry);
      const next = await update.change(current);
      if (!this.#isLive(next)) {
        if (!entry || (await this.#store.remove(entry))) return;
      } else if (next === current || (await this.#write({ ...update, options }, entry, next))) {
        return;
      }
    }
    throw new Error(`Another server changed the record ${MAX_ATTEMPTS} times in a row.`);
  }

  /**
   * Saves the read by assuming that the record is as this process left it. A successful swap proves that.
   * Any other outcome, even an error from `change`, may come from an outdated entry, and is discarded.
   */
  async #applyOptimistically<T>(update: Update<T>): Promise<boolean> {
    const cached = this.#lastWritten.get(update.cacheKey);
    if (!cached || !this.#isLive(cached.entry)) return false;
    const current = cached.stored as Stored<T>;
    let next: Stored<T> | undefined;
    try {
      next = await update.change(current);
    } catch {
      return false;
    }
    return next !== current && this.#isLive(next) && this.#write(update, cached.entry, next);
  }

  async #write<T>(update: Update<T>, previous: Entry | undefined, stored: Stored<T>): Promise<boolean> {
    const { user, name, cacheKey, options } = update;
    const { value, expiresAt } = stored;
    // A counter would repeat a version after a removal.
    const next = {
      user,
      name,
      version: randomUUID(),
      expiresAt: Math.ceil(expiresAt),
      value: JSON.stringify(value),
    };
    const isSwapped = await this.#store.swap(previous, next, options);
    if (isSwapped && next.value.length <= MAX_CACHED_LENGTH)
      this.#lastWritten.set(cacheKey, { entry: next, stored });
    else this.#lastWritten.delete(cacheKey);
    return isSwapped;
  }

  #isLive<R extends { expiresAt: number }>(record: R | undefined): record is R {
    return record !== undefined && record.expiresAt > this.#getTime();
  }

  #decode<T>(entry: Entry | undefined): Stored<T> | undefined {
    if (!this.#isLive(entry)) return undefined;
    return { value: JSON.parse(entry.value), expiresAt: entry.expiresAt };
  }
}

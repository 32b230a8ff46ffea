/** One stored record. */
export interface Entry {
  /** An opaque tag for the user. */
  readonly user: string;
  /** Which of the user's records this is. */
  readonly name: string;
  /** Changes with every write. */
  readonly version: string;
  /** When the record may be removed, in milliseconds since 1970. */
  readonly expiresAt: number;
  readonly value: string;
}

/** How a record is written. */
export interface WriteOptions {
  /** With `false`, a power cut may lose the write, and it may fail on a locked record. A store may ignore this. */
  readonly durable?: boolean;
}

/**
 * Where all state lives: records that change only by compare-and-swap. Each method is atomic on its own, and a write
 * is on disk by the time that its promise resolves.
 */
export interface Store {
  /** One record, expired or not. */
  get(user: string, name: string): Promise<Entry | undefined>;
  /** All of a user's records. */
  list(user: string): Promise<Entry[]>;
  /** Up to `limit` users who have a record of this name, in the store's own order, from after `after` ("" at first). */
  users(name: string, after: string, limit: number): Promise<string[]>;
  /** Writes `next` if the record is still `previous`, or still absent. Returns whether it did. */
  swap(previous: Entry | undefined, next: Entry, options?: WriteOptions): Promise<boolean>;
  /** Removes the record if it is still this one. Returns whether it did. */
  remove(previous: Entry): Promise<boolean>;
  /** Removes up to `limit` records that have expired by `now`. Returns how many. */
  sweep(now: number, limit: number): Promise<number>;
  /** Erases what remains of removed records in the store's own logs. */
  purge?(): Promise<void>;
  /** Releases what the store itself opened. */
  close(): Promise<void>;
}

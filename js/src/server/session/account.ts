/** The state that a user's sessions share: known device keys, their latches, and the last revocation and deletion. */

import { randomBytes } from "node:crypto";
import QuickLRU from "quick-lru";
import { DEVICE_LIFETIME_MS, LATCH_LIFETIME_MS, SECOND_MS, SESSION_LIFETIME_MS } from "../limits.ts";
import type { Records } from "../store/records.ts";
import type { GetTime } from "../time.ts";

/** A key that bound after an authentication. */
export interface KnownDevice {
  readonly id: string;
  readonly origin: string;
  readonly firstSeenAt: number;
  readonly authenticatedAt: number;
}

/** An alarm that no authentication on its device has ended yet. */
export interface KeyLatch {
  /** The user's `latchCount` once this latch was added. */
  readonly sequence: number;
  /** The session's keys at the alarm: one browser, on each origin. */
  readonly keyIds: readonly string[];
  readonly sessionTag: string;
  readonly epoch: number | null;
  readonly at: number;
}

/** What is stored about one user, apart from the profile. */
export interface Account {
  readonly devices: readonly KnownDevice[];
  readonly latches: readonly KeyLatch[];
  /** How many latches have ever been added. */
  readonly latchCount: number;
  /** No authentication before this time binds an unknown key. */
  readonly revokedAt?: number;
  /** A random tag that changes with each deletion, by which open pages learn of it. */
  readonly deletion?: string;
}

const RECORD_NAME = "account";
const MAX_DEVICES = 64;
const MAX_LATCHES = 32;
const CACHE_LIFETIME_MS = 30 * SECOND_MS;
const EMPTY_ACCOUNT: Account = { devices: [], latches: [], latchCount: 0 };

/** When the key stops being known. */
export function getDeviceExpiry({ authenticatedAt }: Pick<KnownDevice, "authenticatedAt">): number {
  return authenticatedAt + DEVICE_LIFETIME_MS;
}

/** The known device with this key. */
export function findDevice({ devices }: Account, keyId: string | undefined): KnownDevice | undefined {
  return devices.find(({ id }) => id === keyId);
}

/** Adds a device, or records its later authentication. Past the limit, the longest unauthenticated one is dropped. */
export function addDevice(account: Account, device: Omit<KnownDevice, "firstSeenAt">, now: number): Account {
  const existing = findDevice(account, device.id);
  const isOutdated = device.authenticatedAt <= (existing?.authenticatedAt ?? -Infinity);
  if (isOutdated || getDeviceExpiry(device) <= now) return account;
  const devices = account.devices
    .filter((other) => other !== existing)
    .concat({ ...device, firstSeenAt: existing?.firstSeenAt ?? now })
    .sort((first, second) => first.authenticatedAt - second.authenticatedAt);
  return { ...account, devices: devices.slice(-MAX_DEVICES) };
}

/** Adds a latch, unless its session has one in the same epoch already. */
export function addLatch(account: Account, latch: Omit<KeyLatch, "sequence">): Account {
  const isDuplicate = ({ sessionTag, epoch }: KeyLatch) =>
    sessionTag === latch.sessionTag && epoch === latch.epoch;
  if (account.latches.some(isDuplicate)) return account;
  const latchCount = account.latchCount + 1;
  const latches = [...account.latches, { ...latch, sequence: latchCount }].slice(-MAX_LATCHES);
  return { ...account, latches, latchCount };
}

/** Removes the latches that `isEnded` selects. */
export function removeLatches(account: Account, isEnded: (latch: KeyLatch) => boolean): Account {
  if (!account.latches.some(isEnded)) return account;
  return { ...account, latches: account.latches.filter((latch) => !isEnded(latch)) };
}

/** Removes the device `keyId`, or all devices. Their latches stay. */
export function revokeDevices(account: Account, now: number, keyId?: string): Account {
  const devices = account.devices.filter(({ id }) => keyId !== undefined && id !== keyId);
  return { ...account, devices, revokedAt: now };
}

/** Changes the deletion tag. */
export function markDeleted(account: Account): Account {
  return { ...account, deletion: randomBytes(12).toString("base64url") };
}

/** Accounts in the store. Expired devices and latches read as absent. */
export class Accounts {
  readonly #records: Records;
  readonly #getTime: GetTime;
  readonly #cache = new QuickLRU<string, { account: Account; readAt: number }>({ maxSize: 16_384 });

  constructor(records: Records, getTime: GetTime) {
    this.#records = records;
    this.#getTime = getTime;
  }

  async get(userTag: string): Promise<Account> {
    const readAt = this.#getTime();
    const account = removeExpired((await this.#records.get<Account>(userTag, RECORD_NAME))?.value, readAt);
    if (account.latches.length === 0) this.#cache.set(userTag, { account, readAt });
    else this.#cache.delete(userTag);
    return account;
  }

  /** Like `get`, but may miss for 30 s what another server has changed. It never returns a latch that has ended. */
  getCached(userTag: string): Account | Promise<Account> {
    const cached = this.#cache.get(userTag);
    return cached && Math.abs(this.#getTime() - cached.readAt) < CACHE_LIFETIME_MS
      ? cached.account
      : this.get(userTag);
  }

  /** Applies `change` atomically and durably. */
  async update(userTag: string, change: (account: Account) => Account): Promise<Account> {
    let account = EMPTY_ACCOUNT;
    await this.#records.update<Account>(userTag, RECORD_NAME, (stored) => {
      const now = this.#getTime();
      const current = removeExpired(stored?.value, now);
      account = change(current);
      return account === current ? stored : { value: account, expiresAt: getAccountExpiry(account, now) };
    });
    this.#cache.delete(userTag);
    return account;
  }
}

function getLatchExpiry({ at }: KeyLatch): number {
  return at + LATCH_LIFETIME_MS;
}

function removeExpired(account: Account | undefined, now: number): Account {
  if (!account) return EMPTY_ACCOUNT;
  return {
    ...account,
    devices: account.devices.filter((device) => getDeviceExpiry(device) > now),
    latches: account.latches.filter((latch) => getLatchExpiry(latch) > now),
  };
}

function getAccountExpiry({ devices, latches }: Account, now: number): number {
  return Math.max(now + SESSION_LIFETIME_MS, ...devices.map(getDeviceExpiry), ...latches.map(getLatchExpiry));
}

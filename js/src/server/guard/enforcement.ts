import { hash } from "node:crypto";
import type { EnforcementSetting, EnforcementState } from "../admin/types.ts";
import { SECOND_MS } from "../limits.ts";
import type { Identity } from "../session/identity.ts";
import type { Records } from "../store/records.ts";
import type { GetTime } from "../time.ts";

/** The option `observe`. */
export type ObserveOption = boolean | ((identity: Identity) => boolean | Promise<boolean>);

/** The setting is a record of no user. */
const RECORD_KEY = ["", "enforcement"] as const;
const CACHE_LIFETIME_MS = 5 * SECOND_MS;
const DEFAULT_SETTING: EnforcementSetting = { mode: "default" };

/** Decides who is in observe mode: by the operator's stored setting, or else by the option `observe`. */
export class Enforcement {
  readonly #records: Records;
  readonly #observe: ObserveOption;
  readonly #getTime: GetTime;
  #setting = DEFAULT_SETTING;
  #loadedAt = -Infinity;
  #loading: Promise<unknown> | undefined;

  constructor(records: Records, observe: ObserveOption, getTime: GetTime) {
    this.#records = records;
    this.#observe = observe;
    this.#getTime = getTime;
  }

  /** Reloads the cached setting if it is outdated. If that fails, the last one stays in force. */
  async refresh(): Promise<void> {
    if (Math.abs(this.#getTime() - this.#loadedAt) < CACHE_LIFETIME_MS) return;
    this.#loading ??= this.load().finally(() => {
      this.#loading = undefined;
    });
    await this.#loading;
  }

  /** Reads the setting from the store. */
  async load(): Promise<EnforcementState> {
    this.#setting = (await this.#records.get<EnforcementSetting>(...RECORD_KEY))?.value ?? DEFAULT_SETTING;
    this.#loadedAt = this.#getTime();
    const fixedMode = this.#observe === true ? "observe" : "everybody";
    return { ...this.#setting, defaultMode: typeof this.#observe === "function" ? "per-user" : fixedMode };
  }

  /** Stores the setting for every server. */
  async save(setting: EnforcementSetting): Promise<EnforcementState> {
    await this.#records.update(...RECORD_KEY, () => ({ value: setting, expiresAt: Number.MAX_SAFE_INTEGER }));
    return this.load();
  }

  /** Whether the user is in observe mode, by the cached setting. */
  isObserved(identity: Identity, userTag: string): boolean | Promise<boolean> {
    const isEnforced = this.isEnforced(userTag);
    return isEnforced === null && typeof this.#observe === "function" ? this.#observe(identity) : !isEnforced;
  }

  /** Whether the guards refuse this user or, with no `userTag`, somebody signed out. Null if a function decides. */
  isEnforced(userTag?: string): boolean | null {
    const setting = this.#setting;
    if (setting.mode === "default")
      return typeof this.#observe === "function" ? null : this.#observe !== true;
    if (setting.mode !== "percentage") return setting.mode === "everybody";
    return userTag === undefined || getPercentile(userTag) < setting.percentage;
  }
}

/** A stable number from 0 to 99, so that raising the percentage only ever adds users. */
function getPercentile(userTag: string): number {
  return hash("sha256", userTag, "buffer").readUInt32BE() % 100;
}

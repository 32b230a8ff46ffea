import { hash } from "node:crypto";
import type { Keyring } from "../crypto/keyring.ts";
import type { Caller } from "../session/identity.ts";
import { getRenewedExpiry, type Records } from "../store/records.ts";

/** What is known about a profile without opening it. */
export interface ProfileMetadata {
  readonly hash: string;
  /** Absent if version 0.1.0 created the profile. */
  readonly createdAt?: number;
  readonly updatedAt: number;
  readonly expiresAt: number;
  readonly sizeBytes: number;
}

type SealedProfile = Pick<ProfileMetadata, "hash" | "createdAt" | "updatedAt"> & { readonly sealed: string };

const RECORD_NAME = "profile";

/** Profiles in the store, sealed. */
export class Profiles {
  readonly #records: Records;
  readonly #keyring: Keyring;
  readonly #lifetimeMs: number;

  constructor(records: Records, keyring: Keyring, lifetimeMs: number) {
    this.#records = records;
    this.#keyring = keyring;
    this.#lifetimeMs = lifetimeMs;
  }

  /** The user's profile, with its bytes in base64url as `data`. */
  async read(userTag: string): Promise<(Omit<ProfileMetadata, "sizeBytes"> & { data: string }) | undefined> {
    const stored = await this.#records.get<SealedProfile>(userTag, RECORD_NAME);
    if (!stored) return undefined;
    const { sealed, ...metadata } = stored.value;
    const data = Buffer.from(await this.#keyring.open(sealed, userTag)).toString("base64url");
    return { ...metadata, expiresAt: stored.expiresAt, data };
  }

  /** The metadata of the user's profile, even if no secret opens it. */
  async readMetadata(userTag: string): Promise<ProfileMetadata | undefined> {
    const stored = await this.#records.get<SealedProfile>(userTag, RECORD_NAME);
    if (!stored) return undefined;
    const { sealed, ...metadata } = stored.value;
    const ciphertext = sealed.split(".")[3] ?? "";
    return {
      ...metadata,
      expiresAt: stored.expiresAt,
      sizeBytes: Buffer.byteLength(ciphertext, "base64url"),
    };
  }

  /** Whether `expectedHash` is that of the stored profile, or null for none, and `renew` has nothing to do. */
  async isCurrent({ userTag, now }: Caller, expectedHash: string | null): Promise<boolean> {
    const stored = await this.#records.get<SealedProfile>(userTag, RECORD_NAME);
    if (stored?.value.hash !== expectedHash) return !stored && expectedHash === null;
    const isRenewed = getRenewedExpiry(stored, now, this.#lifetimeMs) === stored.expiresAt;
    return isRenewed && this.#keyring.isCurrent(stored.value.sealed);
  }

  /** Counts as use: postpones the profile's expiry, and seals it under the newest secret. */
  renew({ userTag, now }: Caller): Promise<void> {
    return this.#records.update<SealedProfile>(userTag, RECORD_NAME, async (stored) => {
      if (!stored) return undefined;
      const value = await this.#reseal(stored.value, userTag);
      const expiresAt = getRenewedExpiry(stored, now, this.#lifetimeMs);
      return value === stored.value && expiresAt === stored.expiresAt ? stored : { value, expiresAt };
    });
  }

  /** Stores `profile` if `baseHash` is the stored one's. Returns the new hash, or undefined if it was not. */
  async swap(
    { userTag, now }: Caller,
    baseHash: string | null,
    profile: Uint8Array,
  ): Promise<string | undefined> {
    const sealed = await this.#keyring.seal(profile, userTag);
    const newHash = hash("sha256", profile, "base64url");
    let isSwapped = false;
    await this.#records.update<SealedProfile>(userTag, RECORD_NAME, (stored) => {
      isSwapped = (stored?.value.hash ?? null) === baseHash;
      const value = {
        sealed,
        hash: newHash,
        createdAt: stored ? stored.value.createdAt : now,
        updatedAt: now,
      };
      return isSwapped ? { value, expiresAt: now + this.#lifetimeMs } : stored;
    });
    return isSwapped ? newHash : undefined;
  }

  /** Removes the user's profile or, given `expectedHash`, only a profile with that hash. */
  remove(userTag: string, expectedHash?: string): Promise<void> {
    return this.#records.update<SealedProfile>(userTag, RECORD_NAME, (stored) =>
      expectedHash === undefined || stored?.value.hash === expectedHash ? undefined : stored,
    );
  }

  /** Seals every profile under the newest secret. */
  async resealAll(): Promise<{ resealed: number; unreadable: number }> {
    const counts = { resealed: 0, unreadable: 0 };
    for await (const userTag of this.#records.listUsers(RECORD_NAME)) {
      let outcome: keyof typeof counts | undefined;
      await this.#records.update<SealedProfile>(userTag, RECORD_NAME, async (stored) => {
        outcome = undefined;
        if (!stored) return undefined;
        const value = await this.#reseal(stored.value, userTag).catch(() => undefined);
        if (value === stored.value) return stored;
        outcome = value ? "resealed" : "unreadable";
        return value ? { value, expiresAt: stored.expiresAt } : stored;
      });
      if (outcome) counts[outcome] += 1;
    }
    return counts;
  }

  async #reseal(profile: SealedProfile, userTag: string): Promise<SealedProfile> {
    if (this.#keyring.isCurrent(profile.sealed)) return profile;
    const bytes = await this.#keyring.open(profile.sealed, userTag);
    return { ...profile, sealed: await this.#keyring.seal(bytes, userTag) };
  }
}

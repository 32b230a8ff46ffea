import { createHmac, createSecretKey, hkdfSync, type KeyObject, timingSafeEqual } from "node:crypto";
import { CompactEncrypt, compactDecrypt, decodeProtectedHeader } from "jose";
import { StoreError } from "../store/error.ts";

interface Keys {
  readonly id: string;
  readonly seal: KeyObject;
  readonly mac: KeyObject;
}

/** The keys derived from the app's secrets. The newest writes, and any of them reads. */
export class Keyring {
  readonly #newest: Keys;
  readonly #all: readonly Keys[];

  constructor([newest, ...older]: readonly [string, ...string[]]) {
    this.#newest = deriveKeys(newest);
    this.#all = [this.#newest, ...older.map(deriveKeys)];
  }

  /** Encrypts a profile as a compact JWE. It names its user, so that it cannot be moved to another's row. */
  seal(profile: Uint8Array, userTag: string): Promise<string> {
    return new CompactEncrypt(profile)
      .setProtectedHeader({ alg: "dir", enc: "A256GCM", kid: this.#newest.id, sub: userTag })
      .encrypt(this.#newest.seal);
  }

  /** Decrypts what `seal` made for this user. */
  async open(sealed: string, userTag: string): Promise<Uint8Array> {
    try {
      const { kid, sub } = decodeProtectedHeader(sealed);
      const keys = this.#all.find(({ id }) => id === kid);
      if (!keys) throw new Error("It was sealed under a secret that is not listed.");
      if (sub !== userTag) throw new Error("It was sealed for another user.");
      return (await compactDecrypt(sealed, keys.seal, { keyManagementAlgorithms: ["dir"] })).plaintext;
    } catch (cause) {
      const message =
        "No secret opens the stored profile. List the old secret after the new one, or reset the profile.";
      throw new StoreError("unsealable", message, { cause });
    }
  }

  /** Whether the newest secret sealed this. */
  isCurrent(sealed: string): boolean {
    return decodeProtectedHeader(sealed).kid === this.#newest.id;
  }

  /** The message authentication code of `text`, under the newest secret. */
  computeMac(text: string): string {
    return computeMacWith(this.#newest, text);
  }

  /** Whether any of the secrets gives `mac` for `text`. */
  verifyMac(text: string, mac: string): boolean {
    const actual = Buffer.from(mac);
    return this.#all.some((keys) => {
      const expected = Buffer.from(computeMacWith(keys, text));
      return expected.length === actual.length && timingSafeEqual(expected, actual);
    });
  }
}

function deriveKeys(secret: string): Keys {
  const deriveKey = (purpose: string, byteCount: number) =>
    Buffer.from(hkdfSync("sha256", secret, "", `stillyou ${purpose}`, byteCount));
  return {
    id: deriveKey("key id", 6).toString("base64url"),
    seal: createSecretKey(deriveKey("profile", 32)),
    mac: createSecretKey(deriveKey("nonce", 32)),
  };
}

function computeMacWith(keys: Keys, text: string): string {
  return createHmac("sha256", keys.mac).update(text).digest("base64url").slice(0, 22);
}

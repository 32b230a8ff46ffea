import QuickLRU from "quick-lru";
import { CLOCK_SKEW_MS } from "../limits.ts";
import type { Keyring } from "./keyring.ts";

/** The contents of a nonce. */
export interface Nonce {
  readonly sessionTag: string;
  readonly epoch: number | null;
  /** The least age that the clocks allow. Infinity if this app did not issue the nonce. */
  readonly ageMs: number;
}

/** Issues and reads nonces. Each carries its authenticated time of issue, so it needs no storage and no page clock. */
export class Nonces {
  readonly #keyring: Keyring;
  /** Nonces that this process issued. Their time is from its own clock, and needs no allowance for skew. */
  readonly #issued = new QuickLRU<string, true>({ maxSize: 16_384 });

  constructor(keyring: Keyring) {
    this.#keyring = keyring;
  }

  issue(sessionTag: string, epoch: number | null, now: number): string {
    const text = `${sessionTag}~${epoch?.toString(36) ?? ""}~${Math.floor(now).toString(36)}`;
    const nonce = `${text}.${this.#keyring.computeMac(text)}`;
    this.#issued.set(nonce, true);
    return nonce;
  }

  read(nonce: string, now: number): Nonce {
    const [text = "", mac = ""] = nonce.split(".");
    const [sessionTag = "", epoch, issuedAt = ""] = text.split("~");
    let ageMs = now - Number.parseInt(issuedAt, 36);
    if (!this.#issued.has(nonce))
      ageMs = this.#keyring.verifyMac(text, mac) ? ageMs - CLOCK_SKEW_MS : Infinity;
    return { sessionTag, epoch: epoch ? Number.parseInt(epoch, 36) : null, ageMs };
  }
}

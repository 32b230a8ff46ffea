import type { Consent } from "../admin/types.ts";
import type { Caller } from "../session/identity.ts";
import { getRenewedExpiry, type Records } from "../store/records.ts";
import { formatTime } from "../time.ts";

const RECORD_NAME = "consent";
const MAX_CONSENTS = 32;

/** The record of each user's consent. It lives as long as a profile does. */
export class Consents {
  readonly #records: Records;
  readonly #lifetimeMs: number;

  constructor(records: Records, lifetimeMs: number) {
    this.#records = records;
    this.#lifetimeMs = lifetimeMs;
  }

  /** What the user has agreed to, oldest first. */
  async list(userTag: string): Promise<Consent[]> {
    return (await this.#records.get<Consent[]>(userTag, RECORD_NAME))?.value ?? [];
  }

  /** Records the consent, unless it is stored already. */
  record({ userTag, now }: Caller, consent: string | null, origin: string): Promise<void> {
    return this.#records.update<Consent[]>(userTag, RECORD_NAME, (stored) => {
      if (stored?.value.some((given) => given.consent === consent && given.origin === origin)) {
        const expiresAt = getRenewedExpiry(stored, now, this.#lifetimeMs);
        return expiresAt === stored.expiresAt ? stored : { ...stored, expiresAt };
      }
      const given = { consent, origin, givenAt: formatTime(now) };
      return {
        value: [...(stored?.value ?? []), given].slice(-MAX_CONSENTS),
        expiresAt: now + this.#lifetimeMs,
      };
    });
  }

  /** Removes the user's consent. */
  remove(userTag: string): Promise<void> {
    return this.#records.update(userTag, RECORD_NAME, () => undefined);
  }
}

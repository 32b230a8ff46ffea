import type { Message } from "../crypto/message.ts";
import { Refusal } from "../refusal.ts";
import { type BindRequest, getBoundKeys } from "../session/binding.ts";
import type { Caller } from "../session/identity.ts";
import type { SessionState } from "../session/latch.ts";
import { acceptUnlessLatched, assertNotDeleted } from "../session/messages.ts";
import type { SessionMonitor } from "../session/monitor.ts";
import { addProfileHash, type Session } from "../session/session.ts";
import type { Consents } from "./consents.ts";
import { validateEnvelope } from "./envelope.ts";
import type { Profiles } from "./profiles.ts";

/** The session after a transfer, and the fields of the answer. `profile` is absent if the page has it already. */
interface Transfer {
  readonly state: SessionState;
  readonly fields: { hash: string | null; profile?: string | null };
}

interface Dependencies {
  monitor: SessionMonitor;
  profiles: Profiles;
  consents: Consents;
  /** Erases what a request wrote after a concurrent deletion. */
  eraseUser(userTag: string): Promise<void>;
}

/** Moves profiles between the store and the pages of bound keys. */
export class ProfileSync {
  readonly #dependencies: Dependencies;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** Whether a page with this key and this profile would gain nothing from `bind`. */
  async isUpToDate(caller: Caller, session: Session, keyId: string, hash: string | null): Promise<boolean> {
    const isBound = getBoundKeys(session).some(({ id, origin }) => id === keyId && origin !== null);
    return isBound && session.hashes.includes(hash) && this.#dependencies.profiles.isCurrent(caller, hash);
  }

  /** Binds a key, records the consent and sends the profile. */
  async bind(caller: Caller, request: BindRequest): Promise<Transfer> {
    const { monitor, profiles, consents, eraseUser } = this.#dependencies;
    const { consent, origin, cached } = request.message.claims;
    const { account } = await monitor.bind(caller, request);
    await consents.record(caller, consent ?? null, origin);
    await profiles.renew(caller);
    const transfer = await this.#download(caller, cached);
    if (transfer.state.account.deletion === account.deletion) return transfer;
    await eraseUser(caller.userTag);
    throw new Refusal("deleted");
  }

  /** Replaces the stored profile, if the upload builds on it. */
  async upload(caller: Caller, message: Message<"profile">): Promise<Transfer> {
    const { monitor, profiles } = this.#dependencies;
    const profile = Buffer.from(message.claims.data, "base64url");
    validateEnvelope(profile);
    const { account } = await monitor.update(caller, (state) => {
      assertNotDeleted(state.account, message);
      return acceptUnlessLatched(state, caller, message);
    });

    const hash = await profiles.swap(caller, message.claims.base, profile);
    if (hash === undefined) throw new Refusal("conflict", undefined, (await this.#download(caller)).fields);
    const state = await this.#addHash(caller, hash);
    if (state.account.revokedAt === account.revokedAt) return { state, fields: { hash } };
    // A reset or deletion ran during the upload, and may have removed the profile before it was written.
    if (message.claims.base === null) await profiles.remove(caller.userTag, hash);
    throw new Refusal(state.account.deletion === account.deletion ? "needs_authentication" : "deleted");
  }

  async #download(caller: Caller, cachedHash?: string | null): Promise<Transfer> {
    const { data = null, hash = null } = (await this.#dependencies.profiles.read(caller.userTag)) ?? {};
    const fields = hash !== null && hash === cachedHash ? { hash } : { hash, profile: data };
    return { state: await this.#addHash(caller, hash), fields };
  }

  #addHash(caller: Caller, hash: string | null): Promise<SessionState> {
    const change = ({ session }: SessionState) =>
      session.binding === "bound" ? addProfileHash(session, hash) : session;
    return this.#dependencies.monitor.update(caller, change, { durable: false });
  }
}

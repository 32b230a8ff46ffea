import QuickLRU from "quick-lru";
import type { Emit } from "../signals/events.ts";
import type { Caller } from "./identity.ts";

interface LastAuthentication {
  readonly authenticatedAt: number;
  /** How many advances in a row followed no challenge. */
  readonly unpromptedCount: number;
  wasChallenged: boolean;
}

const WARNING_THRESHOLD = 3;

/**
 * Warns when a session's `authenticatedAt` keeps advancing with no challenge, as it does if the app passes the time of
 * the request or of a token refresh. It is a hint to the developer, so its state is in memory only.
 */
export class DriftDetector {
  readonly #lastAuthentications = new QuickLRU<string, LastAuthentication>({ maxSize: 16_384 });
  readonly #emit: Emit;

  constructor(emit: Emit) {
    this.#emit = emit;
  }

  /** Compares the caller's `authenticatedAt` with that of the session's last request. */
  recordRequest(caller: Caller): void {
    const { sessionTag, authenticatedAt } = caller;
    const last = this.#lastAuthentications.get(sessionTag);
    if (authenticatedAt === null || (last && authenticatedAt <= last.authenticatedAt)) return;
    const unpromptedCount = last && !last.wasChallenged ? last.unpromptedCount + 1 : 0;
    this.#lastAuthentications.set(sessionTag, { authenticatedAt, unpromptedCount, wasChallenged: false });
    if (unpromptedCount !== WARNING_THRESHOLD) return;
    this.#emit(caller, {
      type: "warning",
      code: "authenticated_at_advancing",
      message:
        "authenticatedAt keeps advancing though no guard asked for it. Each advance clears an alarm and passes " +
        "requireOwner. Pass the time at which the person last proved their presence, not that of the request or " +
        "of a token refresh.",
    });
  }

  /** Records that the person was given a reason to authenticate. */
  recordChallenge({ sessionTag }: Caller): void {
    const last = this.#lastAuthentications.get(sessionTag);
    if (last) last.wasChallenged = true;
  }
}

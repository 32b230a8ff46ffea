/** The rule of each guard, as pure functions. */

import type { Decision } from "../crypto/message.ts";
import { BARE_COOKIE_WINDOW_MS } from "../limits.ts";
import type { RefusalCode } from "../refusal.ts";
import type { Caller } from "../session/identity.ts";
import { isLatched, type SessionState } from "../session/latch.ts";
import { getClaimedVerdict } from "../session/messages.ts";
import { ALARM, getVerdict, isFresh, type Verdict } from "../session/session.ts";
import type { Guard, Status } from "../signals/events.ts";

/** The result of a guard for one request. */
export interface Check {
  /** `owner` only if this request carried a valid proof of it. */
  status: Status;
  /** The page's reason, a refusal's code, or one of the server's own, such as `fresh-authentication`. */
  reason: string;
  /** Whether to go on. Always true in observe mode. */
  allowed: boolean;
}

/** What `requireOwner` takes. */
export interface OwnerOptions {
  /** For routes of lower risk: also pass a proof that the owner was recognized at most this many milliseconds ago. */
  recognizedWithin?: number;
}

/** A guard and its options. */
export interface GuardRule extends OwnerOptions {
  guard: Guard;
}

/** What a guard knows about one request. */
export interface GuardInput {
  readonly caller: Caller;
  readonly state: SessionState;
  /** The accepted proof, the code that it was refused with, or undefined if there was none. */
  readonly proof: Decision | RefusalCode | undefined;
}

/** The alarm limit of a page that reports none: about that of the default `falseAlarmsPerHour`. */
const DEFAULT_SUSPICION_LIMIT = 7;

/** Throws a TypeError that names the option at fault. */
export function validateRule({ guard, recognizedWithin }: GuardRule): void {
  if (guard !== "requireOwner" && guard !== "rejectIntruder") {
    throw new TypeError(`stillyou: \`guard\` must be "requireOwner" or "rejectIntruder", not ${guard}.`);
  }
  if (recognizedWithin !== undefined && !(Number.isSafeInteger(recognizedWithin) && recognizedWithin >= 0)) {
    throw new TypeError(
      `stillyou: \`recognizedWithin\` must be a whole number of milliseconds, not ${recognizedWithin}.`,
    );
  }
}

/** Applies `rule`, as if enforced. */
export function applyRule(rule: GuardRule, input: GuardInput, freshForMs: number): Check {
  const { status, reason } = getRequestVerdict(input);
  if (status === "intruder" || status === "owner" || rule.guard === "rejectIntruder") {
    return { status, reason, allowed: status !== "intruder" };
  }
  const { caller, state } = input;
  const claims = typeof input.proof === "object" ? input.proof.claims : undefined;
  const isSuspicious =
    claims !== undefined && claims.suspicion >= (claims.limit ?? DEFAULT_SUSPICION_LIMIT) / 2;
  const isAuthenticated = isFresh(state.session, caller, freshForMs);
  if (isAuthenticated) {
    const needsProof =
      state.session.keys.length > 0 && !isFresh(state.session, caller, BARE_COOKIE_WINDOW_MS);
    if (!needsProof || (claims && !isSuspicious))
      return { status, reason: "fresh-authentication", allowed: true };
  }
  if ((claims?.recognizedAge ?? Infinity) <= (rule.recognizedWithin ?? -Infinity)) {
    return { status, reason: "recently-recognized", allowed: true };
  }
  if (isAuthenticated && isSuspicious) return { status, reason: "high-suspicion", allowed: false };
  return { status, reason: isAuthenticated && !input.proof ? "no-proof" : reason, allowed: false };
}

function getRequestVerdict({ caller, state, proof }: GuardInput): Verdict {
  if (isLatched(state)) return ALARM;
  const verdict = getVerdict(state.session, caller);
  if (verdict.status === "intruder" || state.session.pinned) return verdict;
  if (proof)
    return typeof proof === "string" ? { status: "unknown", reason: proof } : getClaimedVerdict(proof);
  // That the owner is active somewhere says nothing about a request that has only their cookie.
  return verdict.status === "owner" ? { status: "unknown", reason: "no-proof" } : verdict;
}

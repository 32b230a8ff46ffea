/** What each signed message does to a session, as pure functions. Each returns the next state or throws a Refusal. */

import type { Decision, Message } from "../crypto/message.ts";
import { ANSWER_WINDOW_MS } from "../limits.ts";
import { Refusal } from "../refusal.ts";
import type { Account } from "./account.ts";
import type { Caller } from "./identity.ts";
import { isLatched, type SessionState } from "./latch.ts";
import { addReceipt, getNonceLifetimeMs } from "./receipts.ts";
import { isFresh, raiseAlarm, type Session, type Telemetry, type Verdict } from "./session.ts";

/** Accepts a message from a bound key, once, while its nonce is valid. */
export function acceptMessage(session: Session, caller: Caller, message: Message): Session {
  assertCurrentEpoch(session, caller, message);
  if (session.binding === "open") throw new Refusal("not_bound");
  assertSessionKey(session, message);
  assertNotStale(message);
  return { ...session, receipts: addReceipt(session.receipts, message.kind, message.claims, caller.now) };
}

/** Like `acceptMessage`, but refuses while a latch is in force. */
export function acceptUnlessLatched(state: SessionState, caller: Caller, message: Message): Session {
  const session = acceptMessage(state.session, caller, message);
  if (isBlocked(state, caller)) throw new Refusal("latched");
  return session;
}

/** Accepts a decision or a proof. An alarm is never refused for its age, order, rate or profile. */
export function acceptDecision(state: SessionState, caller: Caller, decision: Decision): Session {
  const { session } = state;
  const { claims } = decision;
  if (claims.verdict === "intruder") {
    assertCurrentEpoch(session, caller, decision);
    assertSessionKey(session, decision);
    const receipts = addReceipt(session.receipts, "alarm", claims, caller.now);
    return raiseAlarm({ ...session, receipts }, caller);
  }
  const accepted = acceptMessage(session, caller, decision);
  if (!session.hashes.includes(claims.profile)) throw new Refusal("wrong_profile");
  if (isBlocked(state, caller)) return accepted;
  return {
    ...accepted,
    ...getClaimedVerdict(decision),
    alarm: session.alarm === "observed" && claims.verdict === "owner" ? null : session.alarm,
    decidedAt: caller.now,
    pinned: undefined,
    telemetry: updateTelemetry(session.telemetry, decision),
  };
}

/** Accepts the answer to "was that you?". The first answer of an epoch is final. */
export function acceptAnswer(state: SessionState, caller: Caller, message: Message<"answer">): Session {
  const session = acceptUnlessLatched(state, caller, message);
  if (!isFresh(session, caller, ANSWER_WINDOW_MS + 1)) throw new Refusal("needs_authentication");
  return { ...session, wasMe: session.wasMe ?? message.claims.wasMe };
}

/** Whether a latch is in force for the caller. In observe mode none is. */
export function isBlocked(state: SessionState, caller: Caller): boolean {
  return !caller.observe && isLatched(state);
}

/** The status and reason that a decision states. */
export function getClaimedVerdict({ claims }: Decision): Verdict {
  return { status: claims.verdict, reason: claims.reason ?? claims.verdict };
}

/** Refuses a message from a page that started before the user's last deletion. */
export function assertNotDeleted(account: Account, { claims }: Message<"bind" | "profile">): void {
  if (claims.deletion !== undefined && claims.deletion !== (account.deletion ?? null))
    throw new Refusal("deleted");
}

/** Refuses a message whose nonce is from another session or epoch. */
export function assertCurrentEpoch(session: Session, caller: Caller, { nonce }: Message): void {
  if (nonce.sessionTag !== caller.sessionTag) throw new Refusal("wrong_session");
  if (nonce.epoch !== session.epoch) throw new Refusal("wrong_epoch");
}

/** Refuses a message whose nonce has expired, or was not issued by this app. */
export function assertNotStale({ kind, nonce }: Message): void {
  if (nonce.ageMs > getNonceLifetimeMs(kind)) throw new Refusal("stale");
}

function assertSessionKey({ binding, keys }: Session, { keyId }: Message): void {
  if (binding === "revoked") throw new Refusal("needs_authentication");
  if (!keys.some(({ id }) => id === keyId)) throw new Refusal(binding === "open" ? "not_bound" : "wrong_key");
}

function updateTelemetry(previous: Telemetry | undefined, { claims }: Decision): Telemetry {
  const keysProgress = quantizeProgress(claims.keysProgress) ?? previous?.keysProgress;
  const mouseProgress = quantizeProgress(claims.mouseProgress) ?? previous?.mouseProgress;
  const isEnrolled = claims.verdict === "owner" || keysProgress === 1 || mouseProgress === 1;
  return {
    keysProgress,
    mouseProgress,
    enrolled: isEnrolled || previous?.enrolled,
    automated: (claims.automated ?? 0) > 0 || previous?.automated,
  };
}

function quantizeProgress(progress: number | null | undefined): number | undefined {
  return typeof progress === "number" ? Math.floor(Math.min(progress, 1) * 10) / 10 : undefined;
}

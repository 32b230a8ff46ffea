/** Which latches apply to a session, and which its authentication ends. */

import { type Account, findDevice, type KeyLatch } from "./account.ts";
import type { Session } from "./session.ts";

/** Everything that a rule about one session reads. */
export interface SessionState {
  readonly sessionTag: string;
  readonly session: Session;
  readonly account: Account;
}

/** Whether the session has an alarm of its own, or the latch of one of the user's keys applies to it. */
export function isLatched(state: SessionState): boolean {
  return (
    state.session.alarm === "latched" || state.account.latches.some((latch) => isApplicable(latch, state))
  );
}

/** Whether the user is locked out of any device. A step-up that replaces the session leaves the old one latched. */
export function isUserLocked(account: Account, sessions: Iterable<Session>): boolean {
  const isLocked = ({ alarm, isSuperseded }: Session) => alarm === "latched" && !isSuperseded;
  return account.latches.length > 0 || Iterator.from(sessions).some(isLocked);
}

/** Whether the session's authentication came after the alarm, and on the alarm's device. */
export function isEndedBy(latch: KeyLatch, { sessionTag, session }: SessionState): boolean {
  if (sessionTag === latch.sessionTag) return (session.epoch ?? -Infinity) > (latch.epoch ?? -Infinity);
  // Only the epoch's first key shows where the authentication took place.
  const firstKeyId = session.binding === "bound" ? session.keys[0]?.id : undefined;
  return isAuthenticatedSince(latch, session) && latch.keyIds.some((id) => id === firstKeyId);
}

function isApplicable(latch: KeyLatch, state: SessionState): boolean {
  const { sessionTag, session, account } = state;
  if (isEndedBy(latch, state)) return false;
  if (sessionTag === latch.sessionTag) return true;
  const hasLatchedKey = session.keys.some(({ id }) => latch.keyIds.includes(id));
  if (isAuthenticatedSince(latch, session)) return hasLatchedKey && session.binding === "bound";
  if (hasLatchedKey) return true;

  // A later session with no authentication may be the same browser with its storage cleared,
  // unless its key is that of another device, on which the user has authenticated since.
  const beganLater = (session.initialLatchCount ?? account.latchCount) >= latch.sequence;
  const deviceAuthenticatedAt = findDevice(account, session.keys[0]?.id)?.authenticatedAt ?? -Infinity;
  return beganLater && deviceAuthenticatedAt < latch.at;
}

function isAuthenticatedSince(latch: KeyLatch, { epoch }: Session): boolean {
  return epoch !== null && epoch >= latch.at;
}

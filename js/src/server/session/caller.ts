import { createTag } from "../crypto/tag.ts";
import { CLOCK_SKEW_MS } from "../limits.ts";
import type { Emit } from "../signals/events.ts";
import type { GetTime } from "../time.ts";
import type { DriftDetector } from "./drift.ts";
import { type Caller, createUserRef, type Identity, parseAuthenticatedAt, parseId } from "./identity.ts";

/** Validates what `identify` returned. A time that cannot be right counts as no authentication. */
export type ResolveCaller = (identity: Identity) => Promise<Caller>;

interface Dependencies {
  isObserved(identity: Identity, userTag: string): boolean | Promise<boolean>;
  drift: DriftDetector;
  emit: Emit;
  getTime: GetTime;
}

/** Creates the function that turns an identity into a Caller. */
export function createCallerResolver({ isObserved, drift, emit, getTime }: Dependencies): ResolveCaller {
  return async (identity) => {
    const { userId, userTag } = createUserRef(identity.userId);
    const sessionId = parseId("sessionId", identity.sessionId);
    const claimedAt = parseAuthenticatedAt(identity.authenticatedAt);
    const observe = (await isObserved(identity, userTag)) === true;
    const now = getTime();
    const authenticatedAt = claimedAt !== null && claimedAt <= now + CLOCK_SKEW_MS ? claimedAt : null;
    const sessionTag = createTag("session", userId, sessionId);
    const caller = { userId, userTag, sessionId, sessionTag, authenticatedAt, observe, now };
    if (authenticatedAt !== claimedAt) {
      const message =
        "authenticatedAt is an invalid Date or lies in the future, so it counts as no authentication.";
      emit(caller, { type: "warning", code: "authenticated_at_invalid", message });
    }
    drift.recordRequest(caller);
    return caller;
  };
}

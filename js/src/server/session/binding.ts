/** Which keys may bind to a session. */

import type { Message } from "../crypto/message.ts";
import { BIND_WINDOW_MS } from "../limits.ts";
import { Refusal } from "../refusal.ts";
import { findDevice } from "./account.ts";
import type { Caller } from "./identity.ts";
import { isEndedBy, type SessionState } from "./latch.ts";
import { acceptMessage, assertCurrentEpoch, assertNotDeleted, assertNotStale } from "./messages.ts";
import { type BoundKey, isFresh, type Session } from "./session.ts";

/** A `bind` message, and the endorsement in it once that is verified. */
export interface BindRequest {
  readonly message: Message<"bind">;
  readonly endorsement: Message<"endorsement"> | undefined;
}

/** Binds the message's key for its origin, or finds it bound already. */
export function bindKey(state: SessionState, caller: Caller, request: BindRequest): Session {
  const { message } = request;
  const { origin } = message.claims;
  assertNotDeleted(state.account, message);
  if (state.session.binding === "revoked") throw new Refusal("needs_authentication");

  const boundKeys = getBoundKeys(state.session);
  const existing = boundKeys.find(({ id }) => id === message.keyId);
  let keys: BoundKey[];
  if (existing) {
    keys = boundKeys.map((key) => (key === existing ? { ...key, origin: key.origin ?? origin } : key));
  } else {
    if (boundKeys.some((key) => key.origin === origin)) throw new Refusal("wrong_key");
    keys = [
      ...boundKeys,
      { id: message.keyId, origin, authenticatedAt: authorizeKey(state, caller, request) },
    ];
  }

  const session = acceptMessage({ ...state.session, binding: "bound", keys }, caller, message);
  const endsLatch = state.account.latches.some((latch) => isEndedBy(latch, { ...state, session }));
  return { ...session, answered: session.answered || endsLatch, deletion: state.account.deletion };
}

/** The keys that are bound in the current epoch. */
export function getBoundKeys({ binding, keys }: Session): readonly BoundKey[] {
  return binding === "bound" ? keys : [];
}

/** An origin on which this browser may hold a key that can endorse one for `origin`. */
export function findEndorsingOrigin({ session, account }: SessionState, origin: string): string | undefined {
  const boundKeys = getBoundKeys(session);
  if (session.binding === "revoked" || boundKeys.some((key) => key.origin === origin)) return undefined;
  const candidates = boundKeys.length > 0 ? boundKeys : account.devices.toReversed();
  return candidates.find((key) => key.origin !== origin)?.origin ?? undefined;
}

/** Returns the time of the authentication that entitles a new key to bind, or throws a Refusal. */
function authorizeKey(state: SessionState, caller: Caller, { message, endorsement }: BindRequest): number {
  const { session, account } = state;
  const { epoch, binding } = session;
  // An authentication entitles one key only, so that a copied cookie cannot bind on a second origin.
  if (binding === "open" && epoch !== null && isFresh(session, caller, BIND_WINDOW_MS)) {
    if (epoch >= (account.revokedAt ?? -Infinity)) return epoch;
  }
  const trustedKey =
    findDevice(account, message.keyId) ?? (endorsement && findEndorser(state, caller, message, endorsement));
  if (trustedKey) return trustedKey.authenticatedAt;
  throw new Refusal(binding === "open" ? "needs_authentication" : "wrong_key");
}

function findEndorser(
  { session, account }: SessionState,
  caller: Caller,
  { keyId, claims }: Message<"bind">,
  endorsement: Message<"endorsement">,
): BoundKey | undefined {
  assertCurrentEpoch(session, caller, endorsement);
  assertNotStale(endorsement);
  const { endorsedKey, endorsedOrigin } = endorsement.claims;
  if (endorsedKey !== keyId || endorsedOrigin !== claims.origin) return undefined;
  return (
    getBoundKeys(session).find(({ id }) => id === endorsement.keyId) ?? findDevice(account, endorsement.keyId)
  );
}

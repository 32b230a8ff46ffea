/** The stored state of one session, and what time and authentications do to it. */

import { getThumbprint } from "../crypto/tag.ts";
import {
  BIND_WINDOW_MS,
  CLOCK_SKEW_MS,
  DAY_MS,
  LATCH_LIFETIME_MS,
  SESSION_LIFETIME_MS,
  SILENCE_MS,
} from "../limits.ts";
import type { Status } from "../signals/events.ts";
import type { Caller } from "./identity.ts";
import type { Receipt } from "./receipts.ts";

/** A status and its reason. */
export interface Verdict {
  readonly status: Status;
  readonly reason: string;
}

/** A device key that a session has bound. */
export interface BoundKey {
  readonly id: string;
  /** Null in a record of version 0.1.0, until the key binds again. */
  readonly origin: string | null;
  /** The authentication that the key's trust derives from. */
  readonly authenticatedAt: number;
}

/** What the session's decisions have reported so far. History is written only when this changes. */
export interface Telemetry {
  readonly keysProgress?: number;
  readonly mouseProgress?: number;
  readonly enrolled?: true;
  readonly automated?: true;
}

/** What is stored about one session. */
export interface Session extends Verdict {
  /** The time of the authentication that opened the current epoch. */
  readonly epoch: number | null;
  /** Whether no key has bound in this epoch yet, one has, or the keys were revoked. */
  readonly binding: "open" | "bound" | "revoked";
  /** One for each origin. While `binding` is open they are from an earlier epoch, and valid only for an alarm. */
  readonly keys: readonly BoundKey[];
  /** An alarm in this epoch. One that was only observed lasts until the owner is recognized again. */
  readonly alarm: "latched" | "observed" | null;
  /** Another session's authentication has ended this alarm's key latch. This session stays refused. */
  readonly isSuperseded?: true;
  /** Whether this epoch ended a latch. */
  readonly answered: boolean;
  /** This epoch's answer to "was that you?". */
  readonly wasMe?: boolean;
  /** The time of the last decision or, while latched, of the alarm. */
  readonly decidedAt: number | null;
  /** The user's `latchCount` when the session was first seen. It orders the two with no clock. */
  readonly initialLatchCount?: number;
  /** The account's `deletion` when the session last bound a key or deleted the data itself. */
  readonly deletion?: string;
  /** Set only by `stillyou/testing`: the status needs no proof and does not lapse. */
  readonly pinned?: boolean;
  /** The hashes of the profiles that this session was given recently. Null stands for no profile. */
  readonly hashes: readonly (string | null)[];
  readonly receipts: readonly Receipt[];
  readonly telemetry?: Telemetry;
}

/** A session record of version 0.1.0, whose one key is stored as its coordinates, `x.y`. */
export type SessionV1 = Omit<Session, "keys"> & { readonly key: string | null };

/** The verdict of a latched session. */
export const ALARM: Verdict = { status: "intruder", reason: "alarm" };
const SILENCE: Verdict = { status: "unknown", reason: "silence" };
const UNBOUND: Verdict = { status: "unknown", reason: "needs-authentication" };
const MAX_PROFILE_HASHES = 8;

/** A session of which nothing is known. */
export const EMPTY_SESSION: Session = {
  ...SILENCE,
  epoch: null,
  binding: "open",
  keys: [],
  alarm: null,
  answered: false,
  decidedAt: null,
  hashes: [],
  receipts: [],
};

/** Converts a stored record of any version to the current one. */
export function upgradeSession(stored: Session | SessionV1): Session {
  if ("keys" in stored) return stored;
  const { key, ...session } = stored;
  const [x, y] = key?.split(".") ?? [];
  const keys = x && y ? [{ id: getThumbprint(x, y), origin: null, authenticatedAt: stored.epoch ?? 0 }] : [];
  return { ...session, keys, initialLatchCount: 0 };
}

/** Opens a new epoch if the caller has authenticated since. Epochs never go back, whatever an old cookie says. */
export function advanceEpoch(session: Session, { authenticatedAt }: Caller): Session {
  if (authenticatedAt === null || authenticatedAt <= (session.epoch ?? -Infinity)) return session;
  const { keys, initialLatchCount, telemetry } = session;
  return {
    ...EMPTY_SESSION,
    reason: "authenticated",
    epoch: authenticatedAt,
    answered: session.alarm === "latched",
    keys,
    initialLatchCount,
    telemetry,
  };
}

/** Whether the caller's own authentication opened this epoch, less than `windowMs` ago. */
export function isFresh({ epoch }: Session, caller: Caller, windowMs: number): boolean {
  return epoch !== null && epoch === caller.authenticatedAt && Math.max(0, caller.now - epoch) < windowMs;
}

/** Whether the last decision is too old to count at `now`. */
export function isSilent({ decidedAt }: Session, now: number): boolean {
  return decidedAt === null || now - decidedAt > SILENCE_MS;
}

/** The verdict that the session's own decisions add up to. */
export function getVerdict(session: Session, caller: Caller): Verdict {
  const { status, reason, alarm, binding } = session;
  if (alarm === "latched" || (alarm === "observed" && caller.observe)) return ALARM;
  if (session.pinned) return { status, reason };
  if (binding !== "bound")
    return binding === "open" && isFresh(session, caller, BIND_WINDOW_MS) ? SILENCE : UNBOUND;
  return isSilent(session, caller.now) || status === "intruder" ? SILENCE : { status, reason };
}

/** Lets `owner` or `learning` lapse if no decision has renewed it. */
export function lapseStatus(session: Session, now: number): Session {
  const canLapse = (session.status === "owner" || session.status === "learning") && !session.pinned;
  return canLapse && isSilent(session, now) ? { ...session, ...SILENCE } : session;
}

/** Latches the session, or in observe mode records that it would have. */
export function raiseAlarm(session: Session, caller: Caller): Session {
  if (session.alarm === "latched") return session;
  const alarm = caller.observe ? "observed" : "latched";
  return { ...session, ...ALARM, alarm, decidedAt: caller.now, pinned: undefined };
}

/** Records that the user has left this latched session for a new one on the same device. */
export function markSuperseded(session: Session): Session {
  return session.alarm === "latched" ? { ...session, isSuperseded: true } : session;
}

/** Ends the session's alarm without an authentication. */
export function unlockSession(session: Session): Session {
  return session.alarm ? { ...session, status: "unknown", reason: "unlocked", alarm: null } : session;
}

/** Records that the session was given this profile, so that its decisions may name it. */
export function addProfileHash(session: Session, hash: string | null): Session {
  if (session.hashes.at(-1) === hash) return session;
  const hashes = [...session.hashes.filter((other) => other !== hash), hash];
  return { ...session, hashes: hashes.slice(-MAX_PROFILE_HASHES) };
}

/** Clears all but the epoch, in which no key binds any more, and a latch. */
export function revokeSession({ epoch, alarm, isSuperseded, initialLatchCount }: Session): Session {
  const verdict = alarm === "latched" ? { ...ALARM, alarm, isSuperseded } : UNBOUND;
  return { ...EMPTY_SESSION, ...verdict, epoch, initialLatchCount, binding: "revoked" };
}

/** When the record expires. Rounding to whole days spares most writes an update of the store's index. */
export function getSessionExpiry({ alarm, binding, epoch }: Session, now: number): number {
  if (binding === "revoked" && alarm !== "latched") return (epoch ?? 0) + BIND_WINDOW_MS + CLOCK_SKEW_MS;
  return Math.ceil(now / DAY_MS) * DAY_MS + (alarm === "latched" ? LATCH_LIFETIME_MS : SESSION_LIFETIME_MS);
}

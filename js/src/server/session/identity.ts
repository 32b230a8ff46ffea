import { createTag } from "../crypto/tag.ts";

/** Who is signed in. */
export interface Identity {
  /** Identifies the person, and so their profile. */
  userId: string | number | bigint;
  /** Identifies this sign-in. It must outlive token refreshes, and the browser must not be able to choose it. */
  sessionId: string;
  /**
   * When the person last proved their presence in this session, or null if they have not.
   * A token refresh, silent single sign-on or an autofilled password proves nothing.
   */
  authenticatedAt: Date | null;
}

/** A user's id, and the tag that replaces it in records and in the page. */
export interface UserRef {
  readonly userId: string;
  readonly userTag: string;
}

/** A validated identity at the time of one request. */
export interface Caller extends UserRef {
  readonly sessionId: string;
  readonly sessionTag: string;
  readonly authenticatedAt: number | null;
  readonly observe: boolean;
  readonly now: number;
}

/** The id as a string. Throws for any other value, since all users without an id would share one profile. */
export function parseId(name: "userId" | "sessionId", id: unknown): string {
  if ((typeof id === "string" && id !== "") || typeof id === "bigint" || Number.isSafeInteger(id)) {
    return String(id);
  }
  const actual = typeof id === "object" && id !== null ? "an object" : JSON.stringify(id);
  throw new TypeError(`stillyou: ${name} must be a non-empty string or an integer, not ${actual}.`);
}

/** Validates `id` and computes its tag. */
export function createUserRef(id: Identity["userId"]): UserRef {
  const userId = parseId("userId", id);
  return { userId, userTag: createTag("user", userId) };
}

/** The opaque name of a session's epoch. */
export function createEpochTag(sessionTag: string, epoch: number): string {
  return createTag("epoch", sessionTag, epoch);
}

/** The time of an authentication in milliseconds: null for none, NaN for an invalid Date. */
export function parseAuthenticatedAt(value: unknown): number | null {
  if (value === null || value === undefined) return null;
  if (value instanceof Date) return value.getTime();
  throw new TypeError(
    `stillyou: authenticatedAt must be a Date or null, not a ${typeof value}. ` +
      "Session stores turn a Date into a string, and OpenID's auth_time is in seconds.",
  );
}

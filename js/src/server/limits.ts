/** The protocol's limits of time, size and rate. docs/protocol.md states each of them. */

/** One second. */
export const SECOND_MS = 1000;
/** One minute. */
export const MINUTE_MS = 60 * SECOND_MS;
/** One hour. */
export const HOUR_MS = 60 * MINUTE_MS;
/** One day. */
export const DAY_MS = 24 * HOUR_MS;

/** How long after an authentication an unknown key may bind. */
export const BIND_WINDOW_MS = 5 * MINUTE_MS;
/** How long after an authentication `requireOwner` passes without a proof, once the session has bound a key. */
export const BARE_COOKIE_WINDOW_MS = MINUTE_MS;
/** How long after an authentication the person may answer "was that you?". */
export const ANSWER_WINDOW_MS = 30 * SECOND_MS;
/** How long a nonce, and so a signed message, is valid. */
export const NONCE_LIFETIME_MS = MINUTE_MS;
/** How long a nonce is valid in an upload, which a slow link can take minutes to deliver. */
export const UPLOAD_NONCE_LIFETIME_MS = 10 * MINUTE_MS;
/** How far the clocks of the app's servers and its identity provider may differ. */
export const CLOCK_SKEW_MS = MINUTE_MS;
/** How long a verdict lasts without a further decision. An active page sends one every 10 s. */
export const SILENCE_MS = 30 * SECOND_MS;
/** How long a session is stored after its last message. */
export const SESSION_LIFETIME_MS = 30 * DAY_MS;
/** How long a device key stays known after its last authentication. */
export const DEVICE_LIFETIME_MS = 90 * DAY_MS;
/** How long a latch is stored: the longest that a browser keeps a cookie. */
export const LATCH_LIFETIME_MS = 400 * DAY_MS;
/** How long a request waits for the store. */
export const STORE_TIMEOUT_MS = 5 * SECOND_MS;
/** How long `ready` waits for the store to open, which includes the migration of a large database. */
export const MIGRATION_TIMEOUT_MS = 5 * MINUTE_MS;

/** The largest profile. */
export const PROFILE_BYTES = 256 * 1024;
/** The largest message that holds no profile. */
export const MESSAGE_BYTES = 4 * 1024;
/** The largest upload. Its profile is base64 twice over, as a claim and again as the payload. */
export const UPLOAD_BYTES = Math.ceil((PROFILE_BYTES * 16) / 9) + MESSAGE_BYTES;
/** The largest form that a guard searches for a proof. */
export const FORM_BYTES = 16 * 1024 * 1024;

/** The most messages of one kind that a session may send in a minute. */
export const MESSAGES_PER_MINUTE = 300;
/** The most uploads that a session may send in a minute. */
export const UPLOADS_PER_MINUTE = 60;

const REFUSALS = {
  signed_out: [401, "Nobody is signed in."],
  needs_authentication: [401, "The person must authenticate again first."],
  wrong_key: [403, "Another key is bound to this session, and has not endorsed this one."],
  not_bound: [409, "No key has been bound since the last authentication."],
  wrong_session: [409, "The nonce belongs to another session."],
  wrong_epoch: [409, "The nonce is from before the last authentication."],
  stale: [409, "The nonce has expired, or was not issued here."],
  wrong_profile: [409, "The decision names a profile that this session was not given."],
  conflict: [409, "The stored profile is not the one that this upload builds on."],
  deleted: [409, "The user's data has been deleted since this page started."],
  replayed: [409, "This message has been received before."],
  reordered: [409, "A later decision from this tab has already been received."],
  latched: [403, "The session is latched as intruder until the person authenticates again."],
  learning_off: [403, "This server takes no profile uploads."],
  cross_site: [403, "The Origin header is missing, or is not listed in the `origin` option."],
  wrong_origin: [403, "The message was signed for another origin."],
  bad_signature: [403, "The signature does not match the message."],
  malformed: [400, "The message is not a compact JWS."],
  wrong_algorithm: [400, "The message must be signed with ES256."],
  wrong_type: [400, "The `typ` header is not that of this kind of message."],
  corrupt_profile: [422, "The profile is truncated or damaged: its checksum does not match."],
  newer_profile: [
    422,
    "The profile has a newer format than this server knows. Update stillyou on the server.",
  ],
  wrong_content_type: [415, "The content type must be application/json or application/jose."],
  too_large: [413, "A profile may take 256 KiB, and any other message 4 KiB."],
  too_frequent: [429, "This session has sent too many messages in the last minute."],
  not_found: [404, "There is no such route under the stillyou endpoint."],
  wrong_method: [405, "This route takes another method."],
  unavailable: [503, "The store failed."],
} as const satisfies Record<string, readonly [status: number, message: string]>;

/** Why a message was refused. */
export type RefusalCode = keyof typeof REFUSALS;

/** Every code. */
export const REFUSAL_CODES = Object.keys(REFUSALS) as RefusalCode[];

/** Thrown to refuse a message. It becomes an answer or a challenge, and never reaches the app. */
export class Refusal extends Error {
  readonly code: RefusalCode;
  /** The HTTP status. */
  readonly status: number;
  /** Further fields of the answer. */
  readonly details: object;

  constructor(code: RefusalCode, message: string = REFUSALS[code][1], details: object = {}) {
    super(message);
    this.code = code;
    this.status = REFUSALS[code][0];
    this.details = details;
  }
}

/** Why stored state could not be read or written. */
export type StoreErrorCode =
  /** The SQLite file cannot be created or written. */
  | "read_only"
  /** The store did not answer in time. */
  | "timeout"
  /** None of the secrets opens a stored profile. */
  | "unsealable"
  /** Anything else. `cause` holds the driver's error. */
  | "failed";

/** A failure of the store. The message is safe to show; whatever the driver said is in `cause`. */
export class StoreError extends Error {
  override readonly name = "StoreError";
  /** The cause, for programs. The message is for people. */
  readonly code: StoreErrorCode;

  constructor(code: StoreErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

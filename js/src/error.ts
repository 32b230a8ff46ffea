/** What went wrong in the page. */
export type ErrorCode =
  /** An option is out of range, or differs from that of the watch that is already running. */
  | "invalid-option"
  /** There is no page, as during server rendering. */
  | "no-browser"
  /** The page is served over plain HTTP, so it has no WebCrypto. */
  | "insecure-context"
  /** WebAssembly is missing or switched off, or too old for SIMD. */
  | "no-webassembly"
  /** The Content Security Policy lacks `'wasm-unsafe-eval'`. */
  | "blocked-by-csp"
  /** A script, the engine or a model could not be downloaded, or is not what it should be. */
  | "asset-unavailable"
  /** The request needs a fresh authentication. */
  | "needs-authentication"
  /** The backend did not respond, or refused. */
  | "backend-failed"
  /** The engine failed. */
  | "engine-failed"
  /** The watch has been stopped. */
  | "stopped";

/** Every error that the page side throws. */
export class StillYouError extends Error {
  override readonly name = "StillYouError";
  /** The cause, for programs. The message is for people. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

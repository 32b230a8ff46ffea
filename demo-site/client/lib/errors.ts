import { type ErrorCode, StillYouError } from "stillyou";

/** An error whose message is written for the visitor. */
export class VisibleError extends Error {}

/** An error response from the app's backend. */
export class ApiError extends VisibleError {
  /** The HTTP status. */
  readonly status: number;

  constructor(status: number, message = "The server could not handle that just now.") {
    super(message);
    this.status = status;
  }
}

/** A request that got no complete response. The server may or may not have processed it. */
export class NetworkError extends VisibleError {
  constructor(options?: ErrorOptions) {
    super("The server did not answer. Check your connection, and try again.", options);
  }
}

const STILLYOU_MESSAGES: Partial<Record<ErrorCode, string>> = {
  "asset-unavailable": "Part of stillyou could not be downloaded. Check your connection, and try again.",
  "backend-failed": new NetworkError().message,
  "insecure-context": "stillyou needs a secure address. Open the demo on localhost or over HTTPS.",
  "needs-authentication": "Too much time has passed since you confirmed that it is you.",
  "no-webassembly": "This browser cannot run stillyou. Try a current Chrome, Edge, Firefox or Safari.",
};

/** The text to show for `error`. Messages written for developers go to the browser's console instead. */
export function describeError(error: unknown): string {
  if (error instanceof VisibleError) return error.message;
  console.error(error);
  const message = error instanceof StillYouError ? STILLYOU_MESSAGES[error.code] : undefined;
  return message ?? "Something went wrong. Please try again.";
}

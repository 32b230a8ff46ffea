const STATUSES = {
  invalid_identity: 400,
  invalid_service_token: 403,
  not_found: 404,
  internal_error: 500,
  unavailable: 503,
} as const;

/** Thrown to end a request with an error response. The message is sent, and `cause` is only logged. */
export class HttpError extends Error {
  readonly code: keyof typeof STATUSES;
  readonly status: number;

  constructor(code: keyof typeof STATUSES, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.status = STATUSES[code];
  }
}

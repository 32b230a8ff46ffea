import { StillYouError } from "../error.ts";
import type { BackendResponse } from "./host.ts";

const AUTHENTICATION_ERRORS = ["needs_authentication", "signed_out", "wrong_key", "not_bound", "latched"];

/** The error for a refusal, or for a request that got no response. */
export function createBackendError(response?: BackendResponse): StillYouError {
  const code = AUTHENTICATION_ERRORS.includes(response?.error ?? "")
    ? "needs-authentication"
    : "backend-failed";
  return new StillYouError(code, response?.message ?? "stillyou's backend did not respond.");
}

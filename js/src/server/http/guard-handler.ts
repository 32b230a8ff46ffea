import type { Guards } from "../guard/guards.ts";
import type { Check, GuardRule } from "../guard/policy.ts";
import type { Settings } from "../options.ts";
import type { Identity } from "../session/identity.ts";
import { createChallenge, getStepUpLocation } from "./challenge.ts";
import {
  addCorsHeaders,
  createResponse,
  type HttpRequest,
  type HttpResponse,
  PROOF_NAME,
} from "./exchange.ts";

/** One run of a guard on an HTTP request. */
export interface GuardCall {
  readonly rule: GuardRule;
  readonly identity: Identity | null | undefined;
  /** The request is a proxy's or an app's subrequest: its body is not read, and a navigation gets a 401 with a `Location`. */
  readonly isForwarded?: boolean;
}

/** Runs a guard. `response` is the refusal to send, if the request may not go on. */
export type GuardHandler = (
  request: HttpRequest,
  call: GuardCall,
) => Promise<Check & { response?: HttpResponse }>;

const PROOF_COOKIE_PATTERN = new RegExp(`(?:^|;\\s*)${PROOF_NAME}=([^;]*)`);

/** Creates the HTTP side of the guards. */
export function createGuardHandler(
  guards: Guards,
  { origins, proofCookie, getStepUpUrl }: Pick<Settings, "origins" | "proofCookie" | "getStepUpUrl">,
): GuardHandler {
  async function readProof(request: HttpRequest, { rule, isForwarded }: GuardCall): Promise<unknown> {
    const headerProof = request.getHeader(PROOF_NAME);
    // `rejectIntruder` runs in front of whole apps, so it looks no further.
    if (headerProof || rule.guard === "rejectIntruder") return headerProof;
    const formProof = !isForwarded && (await request.readFormProof());
    return formProof || (proofCookie && request.getHeader("cookie")?.match(PROOF_COOKIE_PATTERN)?.[1]);
  }

  return async (request, call) => {
    const check = await guards.check(call.rule, call.identity, () => readProof(request, call));
    if (check.allowed) return check;
    let response = createChallenge(check, getStepUpUrl);
    const location = response.status === 401 && getStepUpLocation(request, getStepUpUrl);
    if (location && call.isForwarded) response.headers.location = location;
    else if (location) response = createResponse(303, null, { location });
    return { ...check, response: addCorsHeaders(response, request, origins) };
  };
}

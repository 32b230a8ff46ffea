import type { Check } from "../guard/policy.ts";
import { createJsonResponse, type HttpRequest, type HttpResponse } from "./exchange.ts";

/** Gives the address of the app's step-up page, if it has one. */
export type GetStepUpUrl = (returnTo?: string) => string | undefined;

const ERROR = "insufficient_user_authentication";
const CHALLENGE_HEADERS = {
  "www-authenticate": `Bearer error="${ERROR}", error_description="A new authentication is required", max_age="0"`,
  "access-control-expose-headers": "WWW-Authenticate",
};

/** A guard's refusal: the challenge of RFC 9470, or a 503 in an outage, which no authentication would end. */
export function createChallenge({ status, reason }: Check, getStepUpUrl: GetStepUpUrl): HttpResponse {
  if (reason === "store-failure") {
    return createJsonResponse(503, { error: "unavailable", status, reason }, { "retry-after": "5" });
  }
  return createJsonResponse(
    401,
    { error: ERROR, status, reason, stepUpUrl: getStepUpUrl() },
    CHALLENGE_HEADERS,
  );
}

/** The URL of the step-up page as a `Location` header, if there is one and `request` is a navigation. */
export function getStepUpLocation(request: HttpRequest, getStepUpUrl: GetStepUpUrl): string | undefined {
  if (!isNavigation(request)) return undefined;
  const location = getStepUpUrl(request.method === "GET" ? getLocalPath(request.url) : undefined);
  return location?.replace(/[^!-~]+/g, encodeURI);
}

function isNavigation(request: HttpRequest): boolean {
  const mode = request.getHeader("sec-fetch-mode");
  return mode ? mode === "navigate" : (request.getHeader("accept")?.includes("text/html") ?? false);
}

/** The path and query, with one leading slash: two would name another host once the app redirects there. */
function getLocalPath(url: string): string {
  return url.replace(/^(?:https?:\/\/[^/]*)?[/\\]*/, "/");
}

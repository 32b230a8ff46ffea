/** Determines who is signed in: from a header of an app that holds the service token, or from the identify URL. */

import * as v from "valibot";
import type { HttpRequest } from "../server/http/exchange.ts";
import type { Identity } from "../server/index.ts";
import { hasBearerToken } from "./credentials.ts";
import { HttpError } from "./error.ts";
import { getText } from "./http-client.ts";
import type { Settings } from "./settings.ts";

const ID_RULE = "must be a non-empty string, or an integer below 2^53";
const TIME_RULE = "must be null, or an ISO 8601 time with a time zone";

const Id = v.union(
  [v.pipe(v.string(), v.nonEmpty(ID_RULE)), v.pipe(v.number(), v.safeInteger(ID_RULE))],
  ID_RULE,
);

const IdentityJson = v.pipe(
  v.string(),
  v.parseJson(undefined, "is not JSON"),
  v.nullable(
    v.object(
      {
        userId: Id,
        sessionId: v.pipe(Id, v.toString()),
        authenticatedAt: v.nullable(
          v.pipe(v.string(TIME_RULE), v.isoTimestamp(TIME_RULE), v.toDate(TIME_RULE)),
        ),
      },
      ({ path }) => (path ? "is missing" : "is not an object"),
    ),
  ),
);

/** Returns null when nobody is signed in. Rejects with an HttpError if that cannot be determined. */
export async function identifyRequest(request: HttpRequest, settings: Settings): Promise<Identity | null> {
  const namedIdentity = request.getHeader("stillyou-identity");
  if (namedIdentity === undefined && settings.STILLYOU_IDENTIFY_URL)
    return fetchIdentity(request, settings.STILLYOU_IDENTIFY_URL, settings.STILLYOU_IDENTIFY_TIMEOUT_MS);

  if (!hasBearerToken(request, settings.STILLYOU_SERVICE_TOKEN))
    throw new HttpError(
      "invalid_service_token",
      "The bearer token is not the service's STILLYOU_SERVICE_TOKEN.",
    );
  return parseIdentity(
    namedIdentity ?? "",
    (problem) => new HttpError("invalid_identity", `The StillYou-Identity header is invalid: ${problem}.`),
  );
}

async function fetchIdentity(request: HttpRequest, url: string, timeoutMs: number): Promise<Identity | null> {
  const headers: Record<string, string> = { accept: "application/json" };
  for (const name of ["cookie", "authorization"]) {
    const value = request.getHeader(name);
    if (value !== undefined) headers[name] = value;
  }
  const { status, body } = await getText(url, headers, timeoutMs).catch((cause) => {
    throw new HttpError("unavailable", "The call to the identify URL failed.", { cause });
  });
  if (status === 401) return null;
  if (status !== 200)
    throw new HttpError("unavailable", `The identify URL answered ${status}, not 200 or 401.`);
  return parseIdentity(
    body,
    (problem) => new HttpError("unavailable", `The identify URL's response is invalid: ${problem}.`),
  );
}

/** The problem names the field and not its value, which may be a credential. */
function parseIdentity(json: string, createError: (problem: string) => Error): Identity | null {
  const { success, output, issues } = v.safeParse(IdentityJson, json);
  if (!success) throw createError(`${v.getDotPath(issues[0]) ?? "it"} ${issues[0].message}`);
  return output;
}

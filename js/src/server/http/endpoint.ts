import type { Nonces } from "../crypto/nonce.ts";
import type { Enforcement } from "../guard/enforcement.ts";
import type { Settings } from "../options.ts";
import { Refusal } from "../refusal.ts";
import { findEndorsingOrigin } from "../session/binding.ts";
import type { ResolveCaller } from "../session/caller.ts";
import type { DriftDetector } from "../session/drift.ts";
import { type Caller, createEpochTag, type Identity } from "../session/identity.ts";
import type { SessionState } from "../session/latch.ts";
import { isBlocked } from "../session/messages.ts";
import type { SessionMonitor } from "../session/monitor.ts";
import { type Emit, reportError } from "../signals/events.ts";
import { renderEndorsementFrame } from "./endorsement-frame.ts";
import {
  addCorsHeaders,
  createJsonResponse,
  createResponse,
  getMediaType,
  getPath,
  getQuery,
  type HttpRequest,
  type HttpResponse,
  PROOF_NAME,
  readBody,
} from "./exchange.ts";
import { ENDORSE_ROUTE, type Route } from "./routes.ts";

type Identify = () => Identity | null | undefined | Promise<Identity | null | undefined>;

interface Dependencies {
  routes: ReadonlyMap<string, Route>;
  monitor: SessionMonitor;
  enforcement: Enforcement;
  resolveCaller: ResolveCaller;
  nonces: Nonces;
  drift: DriftDetector;
  emit: Emit;
  settings: Pick<Settings, "origins" | "learning" | "proofCookie" | "getStepUpUrl">;
}

/** The last segment of a path, with the trailing slash that some frameworks add. */
const ROUTE_NAME_PATTERN = /\/([^/]*)(\/?)$/;

/** Answers the page's requests. */
export class Endpoint {
  readonly #dependencies: Dependencies;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** Answers any request under the endpoint. It throws only what the app's own callbacks throw. */
  async handle(request: HttpRequest, identify: Identify): Promise<HttpResponse> {
    return addCorsHeaders(await this.#route(request, identify), request, this.#dependencies.settings.origins);
  }

  async #route(request: HttpRequest, identify: Identify): Promise<HttpResponse> {
    const { routes, enforcement, resolveCaller, emit, settings } = this.#dependencies;
    const { method, url } = request;
    const origin = request.getHeader("origin");
    const routeName = getPath(url).match(ROUTE_NAME_PATTERN)?.[1] ?? "";
    const route = routes.get(routeName);
    let caller: Caller | null = null;
    try {
      // Browsers send Origin with everything but a GET from the same origin or a navigation.
      if (origin === undefined ? method === "POST" : !settings.origins.has(origin))
        throw new Refusal("cross_site");
      if (!route) throw new Refusal("not_found");
      if (method === "OPTIONS") return createPreflightResponse(request, route);
      if (method !== route.method) throw new Refusal("wrong_method");
      if (method === "POST") validateBodyHeaders(request, route.maxBytes);
      const identity = await identify();
      if (!identity) throw new Refusal("signed_out");
      const jws = method === "POST" ? await readMessage(request, route.maxBytes) : "";
      await enforcement.refresh();
      caller = await resolveCaller(identity);
      const { state, fields } = await route.handle({ caller, url, origin, jws });
      const answer = this.#describeSession(caller, state);
      if (routeName === ENDORSE_ROUTE)
        return renderEndorsementFrame(getQuery(url), answer.nonce, settings.origins);
      return createJsonResponse(200, Object.assign(answer, fields));
    } catch (error) {
      const refusal = reportError(emit, caller, error);
      const { code, message, status, details } = refusal;
      const session =
        caller && code !== "unavailable" && (await this.#describeRefused(request, caller, refusal));
      return createJsonResponse(
        status,
        { error: code, message, ...session, ...details },
        getRefusalHeaders(refusal, route),
      );
    }
  }

  /** The fields that every answer has. JSON omits those that are undefined. */
  #describeSession(caller: Caller, state: SessionState) {
    const { nonces, drift, settings } = this.#dependencies;
    const { epoch, answered, wasMe } = state.session;
    const alarm = isBlocked(state, caller);
    if (alarm) drift.recordChallenge(caller);
    return {
      user: caller.userTag,
      session: caller.sessionTag,
      epoch: epoch === null ? null : createEpochTag(caller.sessionTag, epoch),
      age: epoch === null ? null : Math.max(0, caller.now - epoch),
      nonce: nonces.issue(caller.sessionTag, epoch, caller.now),
      alarm,
      answered,
      observe: caller.observe,
      learning: settings.learning,
      stepUpUrl: settings.getStepUpUrl() ?? null,
      wasMe,
      deletion: state.account.deletion,
      proofCookie: settings.proofCookie ? PROOF_NAME : undefined,
    };
  }

  async #describeRefused(request: HttpRequest, caller: Caller, { code }: Refusal): Promise<object> {
    const { monitor, drift, emit } = this.#dependencies;
    const isKeyRefused = code === "needs_authentication" || code === "wrong_key";
    if (isKeyRefused) drift.recordChallenge(caller);
    try {
      const state = await monitor.getState(caller);
      const endorseUrl = isKeyRefused ? this.#getEndorseUrl(request, state) : undefined;
      return { ...this.#describeSession(caller, state), endorseUrl };
    } catch (error) {
      reportError(emit, caller, error);
      return {};
    }
  }

  #getEndorseUrl(request: HttpRequest, state: SessionState): string | undefined {
    const origin = findEndorsingOrigin(state, request.getHeader("origin") ?? "");
    if (origin === undefined || !this.#dependencies.settings.origins.has(origin)) return undefined;
    return origin + getPath(request.url).replace(ROUTE_NAME_PATTERN, `/${ENDORSE_ROUTE}$2`);
  }
}

function validateBodyHeaders(request: HttpRequest, maxBytes: number): void {
  // No form can send either type, so a page on another site needs a preflight.
  const mediaType = getMediaType(request);
  if (mediaType !== "application/json" && mediaType !== "application/jose")
    throw new Refusal("wrong_content_type");
  if (Number(request.getHeader("content-length")) > maxBytes) throw new Refusal("too_large");
}

async function readMessage(request: HttpRequest, maxBytes: number): Promise<string> {
  const body = await readBody(request, maxBytes);
  if (getMediaType(request) === "application/jose") return body;
  try {
    const { message } = JSON.parse(body);
    if (typeof message === "string") return message;
  } catch {
    // Refused below, like any other body with no message.
  }
  throw new Refusal("malformed", "The body must be a JSON object whose `message` is a string.");
}

function createPreflightResponse(request: HttpRequest, route: Route): HttpResponse {
  return createResponse(204, null, {
    "access-control-allow-methods": route.method,
    // An app's own `fetch` may add headers, such as Authorization.
    "access-control-allow-headers": request.getHeader("access-control-request-headers") ?? "content-type",
    "access-control-max-age": "7200",
  });
}

function getRefusalHeaders({ code }: Refusal, route: Route | undefined): Record<string, string> {
  if (code === "wrong_method" && route) return { allow: `${route.method}, OPTIONS` };
  if (code === "too_frequent") return { "retry-after": "60" };
  return {};
}

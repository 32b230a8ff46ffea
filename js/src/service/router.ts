/** Maps each path of the service to the backend. */

import type { RequestListener } from "node:http";
import { fromIncomingMessage } from "../server/adapters/node.ts";
import type { GuardRule } from "../server/guard/policy.ts";
import {
  createJsonResponse,
  createResponse,
  getPath,
  type HttpRequest,
  type HttpResponse,
} from "../server/http/exchange.ts";
import type { Backend } from "./backend.ts";
import { authorizeOperator } from "./credentials.ts";
import { HttpError } from "./error.ts";
import { identifyRequest } from "./identify.ts";
import { writeLog } from "./log.ts";
import type { Settings } from "./settings.ts";

/** The option is in the path, because a proxy may copy the browser's query into its request. */
const REQUIRE_OWNER_PATTERN = /^\/guard\/require-owner(?:\/recognized-within\/(\d{1,10}))?$/;
const OPERATOR_PATTERN = /^\/(?:metrics$|admin$|admin\/)/;

/** Returns the listener for every request. */
export function createRouter(backend: Backend, settings: Settings): RequestListener {
  async function routeRequest(request: HttpRequest, path: string): Promise<HttpResponse> {
    const rule = findGuardRule(path);
    if (rule) return runGuard(rule, request);
    if (path.startsWith("/stillyou/")) return backend.handle(request, request);
    if (path === "/healthz") return checkHealth();
    if (OPERATOR_PATTERN.test(path)) {
      const response = await (path === "/metrics"
        ? serveMetrics(request)
        : backend.handleAdmin(request, request));
      // This challenge makes a browser ask for the admin token.
      if (response.status === 401)
        response.headers["www-authenticate"] = 'Basic realm="stillyou", charset="UTF-8"';
      return response;
    }
    throw new HttpError("not_found", "There is no such route. See docs/service.md.");
  }

  async function runGuard(rule: GuardRule, request: HttpRequest): Promise<HttpResponse> {
    const originalRequest = {
      ...request,
      method: request.getHeader("x-forwarded-method") ?? request.method,
      url: request.getHeader("x-forwarded-uri") ?? "/",
    };
    const identity = await identifyRequest(request, settings);
    const check = await backend.guardIdentity(originalRequest, { rule, identity, isForwarded: true });
    const response = check.response ?? createResponse(204, null);
    response.headers["stillyou-status"] = check.status;
    response.headers["stillyou-reason"] = check.reason;
    return response;
  }

  async function checkHealth(): Promise<HttpResponse> {
    await backend.operations.ready().catch((cause) => {
      throw new HttpError("unavailable", "The store is not ready.", { cause });
    });
    return createJsonResponse(200, {});
  }

  async function serveMetrics(request: HttpRequest): Promise<HttpResponse> {
    if (authorizeOperator(request, settings.STILLYOU_ADMIN_TOKEN))
      return createResponse(200, await backend.operations.getMetrics());
    return createJsonResponse(401, {
      error: "unauthorized",
      message: "The request lacks STILLYOU_ADMIN_TOKEN.",
    });
  }

  return async (message, response) => {
    const request = fromIncomingMessage(message);
    const path = getPath(request.url);
    const { status, headers, body } = await routeRequest(request, path).catch((error) =>
      reportError(error, path),
    );
    response.statusCode = status;
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    response.end(body);
  };
}

function findGuardRule(path: string): GuardRule | undefined {
  if (path === "/guard/reject-intruder") return { guard: "rejectIntruder" };
  const match = REQUIRE_OWNER_PATTERN.exec(path);
  if (!match) return undefined;
  return { guard: "requireOwner", recognizedWithin: match[1] ? Number(match[1]) : undefined };
}

function reportError(cause: unknown, path: string): HttpResponse {
  const error =
    cause instanceof HttpError ? cause : new HttpError("internal_error", "See the service's log.", { cause });
  writeLog(error.status >= 500 ? "error" : "warn", "request-failed", { path, error });
  return createJsonResponse(error.status, { error: error.code, message: error.message });
}

/** The HTTP side of the admin API and the console. */

import {
  createJsonResponse,
  createResponse,
  getMediaType,
  getPath,
  getQuery,
  type HttpRequest,
  type HttpResponse,
  readBody,
} from "../http/exchange.ts";
import type { AdminOptions } from "../options.ts";
import { Refusal } from "../refusal.ts";
import { type Emit, reportError } from "../signals/events.ts";
import { InputError } from "./input.ts";
import type { AdminInput, AdminRoutes } from "./routes.ts";
import type { ConsoleFiles } from "./types.ts";

const MAX_BODY_BYTES = 16 * 1024;
const API_ROUTE_PATTERN = /\/api\/([^/]+)\/?$/;
const NUMERIC_PARAMETERS = new Set(["limit", "days"]);
const ERRORS = {
  invalid_request: [400, "The body must be a JSON object."],
  unauthorized: [401, "The request is not authorized."],
  admin_disabled: [403, "The admin API refuses everybody until the option `admin.authorize` is set."],
  cross_site: [403, "The request comes from another origin."],
  not_found: [404, "There is no such route, file, user, alarm or device."],
  wrong_method: [405, "This route takes another method."],
  too_large: [413, "The body may take 16 KiB."],
  wrong_content_type: [415, "The content type must be application/json."],
  unavailable: [503, "The store failed."],
} as const;
const CONSOLE_HEADERS = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
    "frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
  "referrer-policy": "same-origin",
};

/** Creates the handler for every request under the mount point. It throws only what `authorize` throws. */
export function createAdminHandler<Native>(
  routes: AdminRoutes,
  options: AdminOptions<Native> | undefined,
  emit: Emit,
) {
  return async (request: HttpRequest, native: Native): Promise<HttpResponse> => {
    if (!options) return createError("admin_disabled");
    if (request.method === "POST" && isCrossOrigin(request)) return createError("cross_site");
    const authorization = await options.authorize(native);
    const operator = authorization === true ? "operator" : authorization;
    if (typeof operator !== "string" || operator === "") return createError("unauthorized");

    const route = routes.get(getPath(request.url).match(API_ROUTE_PATTERN)?.[1] ?? "");
    if (!route) return serveFile(request, options.files);
    const handler = request.method === "GET" || request.method === "POST" ? route[request.method] : undefined;
    if (!handler) return createError("wrong_method", undefined, { allow: Object.keys(route).join(", ") });
    if (request.method === "POST" && getMediaType(request) !== "application/json") {
      return createError("wrong_content_type");
    }
    try {
      const result = await handler(await readInput(request), { operator });
      if (result === null || result === false) return createError("not_found");
      return createJsonResponse(200, typeof result === "object" ? result : {});
    } catch (error) {
      if (error instanceof InputError) return createError("invalid_request", error.message);
      if (error instanceof Refusal)
        return createError(error.code === "too_large" ? "too_large" : "invalid_request");
      return createError("unavailable", reportError(emit, null, error).message);
    }
  };
}

function createError(
  code: keyof typeof ERRORS,
  message?: string,
  headers?: Record<string, string>,
): HttpResponse {
  const [status, defaultMessage] = ERRORS[code];
  return createJsonResponse(status, { error: code, message: message ?? defaultMessage }, headers);
}

/** Browsers send Sec-Fetch-Site to secure origins, and Origin with every POST. Other clients send neither. */
function isCrossOrigin(request: HttpRequest): boolean {
  const site = request.getHeader("sec-fetch-site");
  if (site !== undefined) return site !== "same-origin";
  const origin = request.getHeader("origin");
  const host = request.getHeader("host") ?? URL.parse(request.url)?.host;
  return origin !== undefined && (URL.parse(origin)?.host ?? null) !== host;
}

async function readInput(request: HttpRequest): Promise<AdminInput> {
  if (request.method === "GET") {
    const entries = [...getQuery(request.url)].filter(([, value]) => value !== "");
    return Object.fromEntries(
      entries.map(([name, value]) => [name, NUMERIC_PARAMETERS.has(name) ? Number(value) : value]),
    ) as unknown as AdminInput;
  }
  const body = await readBody(request, MAX_BODY_BYTES);
  try {
    return { ...JSON.parse(body) };
  } catch {
    throw new InputError(ERRORS.invalid_request[1]);
  }
}

function serveFile(request: HttpRequest, files: ConsoleFiles | undefined): HttpResponse {
  const [name = "", parent] = getPath(request.url).split("/").toReversed();
  if (!files || request.method !== "GET" || parent === "api") return createError("not_found");
  const fileName = name || "index.html";
  const file = Object.hasOwn(files, fileName) ? files[fileName] : undefined;
  if (file) return createResponse(200, file, CONSOLE_HEADERS);
  // The console's relative URLs need a path below the mount point, and Next.js redirects a bare trailing slash back.
  return /^[\w-]+$/.test(name)
    ? createResponse(308, null, { location: `./${name}/index.html` })
    : createError("not_found");
}

/** Checks the `Authorization` header against the admin token or the service token. */

import { hash, timingSafeEqual } from "node:crypto";
import type { HttpRequest } from "../server/http/exchange.ts";

/** Whether the request carries `token` as a bearer token. Always false if `token` is unset. */
export function hasBearerToken(request: HttpRequest, token: string | undefined): boolean {
  return isEqualSecret(readCredentials(request, "bearer"), token);
}

/**
 * The operator's name for the audit log, or whether an unnamed operator is authorized. A browser cannot send a bearer
 * token with a navigation, so it sends the admin token as the password of Basic authentication.
 */
export function authorizeOperator(request: HttpRequest, adminToken: string | undefined): string | boolean {
  const basic = readCredentials(request, "basic");
  if (basic === undefined) return hasBearerToken(request, adminToken);
  const [name, ...password] = Buffer.from(basic, "base64").toString().split(":");
  return isEqualSecret(password.join(":"), adminToken) && (name || true);
}

function readCredentials(request: HttpRequest, expectedScheme: string): string | undefined {
  const [scheme, credentials] = request.getHeader("authorization")?.split(/ +/) ?? [];
  return scheme?.toLowerCase() === expectedScheme ? credentials : undefined;
}

/** Compares digests, as `timingSafeEqual` needs equal lengths. */
function isEqualSecret(actual: string | undefined, expected: string | undefined): boolean {
  if (!actual || !expected) return false;
  return timingSafeEqual(hash("sha256", actual, "buffer"), hash("sha256", expected, "buffer"));
}

/** Requests and responses in a form that is independent of the framework. */

import { Refusal } from "../refusal.ts";

/** The name of the header, form field and cookie that carry a proof. */
export const PROOF_NAME = "stillyou-proof";

/** A request. */
export interface HttpRequest {
  readonly method: string;
  /** The URL, absolute or from its path on. */
  readonly url: string;
  /** A header, by its name in lower case. */
  getHeader(name: string): string | undefined;
  /** The body. Throws a Refusal past `maxBytes`. */
  readText(maxBytes: number): Promise<string>;
  /** The proof in a form's body, if there is one. The body stays readable. */
  readFormProof(): unknown;
}

/** A response. */
export interface HttpResponse {
  readonly status: number;
  readonly headers: Record<string, string>;
  readonly body: string | null;
}

/** The content type without its parameters. */
export function getMediaType(request: Pick<HttpRequest, "getHeader">): string | undefined {
  return request.getHeader("content-type")?.split(";", 1)[0]?.trim().toLowerCase();
}

/** The path of `url`, with no origin or query. */
export function getPath(url: string): string {
  return url.replace(/^https?:\/\/[^/?]*/, "").split("?", 1)[0] ?? "";
}

/** The query of `url`. */
export function getQuery(url: string): URLSearchParams {
  const start = url.indexOf("?");
  return new URLSearchParams(start < 0 ? "" : url.slice(start));
}

/** Concatenates `chunks`, and stops as soon as they exceed `maxBytes`. */
export async function readBytes(
  chunks: AsyncIterable<Uint8Array>,
  maxBytes: number,
): Promise<Buffer<ArrayBuffer>> {
  const received: Uint8Array[] = [];
  let byteCount = 0;
  for await (const chunk of chunks) {
    byteCount += chunk.length;
    if (byteCount > maxBytes) throw new Refusal("too_large");
    received.push(chunk);
  }
  return Buffer.concat(received);
}

/** The body of `request`. Throws a Refusal if it is larger than `maxBytes` or cannot be read. */
export async function readBody(request: HttpRequest, maxBytes: number): Promise<string> {
  let body: string;
  try {
    body = await request.readText(maxBytes);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal("malformed", "The body was truncated, or had been read already.");
  }
  if (body.length > maxBytes) throw new Refusal("too_large");
  return body;
}

/** A response that is never cached. `body` has the content type `contentType`. */
export function createResponse(
  status: number,
  content: { contentType: string; body: string } | null,
  extraHeaders?: Record<string, string>,
): HttpResponse {
  const headers: Record<string, string> = { "cache-control": "no-store", ...extraHeaders };
  if (content) {
    headers["content-type"] = content.contentType;
    headers["x-content-type-options"] = "nosniff";
  }
  return { status, headers, body: content?.body ?? null };
}

/** A JSON response that is never cached. */
export function createJsonResponse(
  status: number,
  json: object,
  headers?: Record<string, string>,
): HttpResponse {
  return createResponse(status, { contentType: "application/json", body: JSON.stringify(json) }, headers);
}

/** Lets a page on one of `origins` read `response` with credentials. */
export function addCorsHeaders(
  response: HttpResponse,
  request: HttpRequest,
  origins: ReadonlySet<string>,
): HttpResponse {
  const origin = request.getHeader("origin");
  response.headers.vary = "Origin";
  if (origin !== undefined && origins.has(origin)) {
    response.headers["access-control-allow-origin"] = origin;
    response.headers["access-control-allow-credentials"] = "true";
  }
  return response;
}

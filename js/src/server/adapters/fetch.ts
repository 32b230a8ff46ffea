import {
  getMediaType,
  type HttpRequest,
  type HttpResponse,
  PROOF_NAME,
  readBytes,
} from "../http/exchange.ts";
import { FORM_BYTES } from "../limits.ts";

/** Adapts a Fetch API request. */
export function fromRequest(request: Request): HttpRequest {
  const getHeader = (name: string) => request.headers.get(name) ?? undefined;
  return {
    method: request.method,
    url: request.url,
    getHeader,

    async readText(maxBytes) {
      // The server holds a body to its declared length, and frameworks read it faster whole than as a stream.
      if (Number(getHeader("content-length")) <= maxBytes || !request.body) return request.text();
      return (await readBytes(readChunks(request.body), maxBytes)).toString();
    },

    async readFormProof() {
      if (!isForm({ getHeader }) || request.bodyUsed || Number(getHeader("content-length")) > FORM_BYTES)
        return undefined;
      try {
        const { body, headers } = request.clone();
        const bytes = body && (await readBytes(readChunks(body), FORM_BYTES));
        return (await new Response(bytes, { headers }).formData()).get(PROOF_NAME);
      } catch {
        // A form that is malformed or too large has no proof. The app decides whether to refuse it for that.
        return undefined;
      }
    },
  };
}

/** Converts to a Fetch API response. */
export function toResponse({ status, headers, body }: HttpResponse): Response {
  return new Response(body, { status, headers });
}

/**
 * Makes a relative redirect absolute, as Next.js requires of middleware. Behind a proxy the request's URL may name an
 * internal host, so the base is always one of `origins`: that of the request's host, or else the first.
 */
export function resolveLocation(
  response: HttpResponse,
  request: Request,
  origins: ReadonlySet<string>,
): HttpResponse {
  const { location } = response.headers;
  if (location === undefined) return response;
  const { host, pathname } = new URL(request.url);
  const publicHost = request.headers.get("x-forwarded-host") ?? request.headers.get("host") ?? host;
  const candidates = [...origins];
  const origin = candidates.find((candidate) => new URL(candidate).host === publicHost) ?? candidates[0];
  return {
    ...response,
    headers: { ...response.headers, location: new URL(location, origin + pathname).href },
  };
}

/** Whether the body is that of an HTML form. */
export function isForm(request: Pick<HttpRequest, "getHeader">): boolean {
  const type = getMediaType(request);
  return type === "application/x-www-form-urlencoded" || type === "multipart/form-data";
}

/** Cancelling a cloned body would wait for the original to be cancelled too, so this only stops reading. */
async function* readChunks(body: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = body.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
}

import { base64url, decodeJwt, decodeProtectedHeader } from "jose";
import { Store } from "./store.ts";

/** How many requests the log keeps. */
export const MAX_REQUEST_COUNT = 500;

/** One request that left the page. */
export interface LoggedRequest {
  id: number;
  sentAtMs: number;
  method: string;
  path: string;
  byteCount: number;
  /** The signed message that it carried, in its body or as a proof. */
  signed?: { header: object; claims: Record<string, unknown> };
  /** The bytes of the claim `data`, in an upload. */
  profile?: Uint8Array;
  /** The app's own JSON body. */
  json?: unknown;
  /** The HTTP status, or "failed". Missing while the request is pending. */
  outcome?: number | "failed";
}

/** The requests of this page, newest first. */
export const requestLog = new Store<LoggedRequest[]>([]);

/** Whether the latest response of stillyou's endpoint reported a latched alarm. */
export const isAlarmStored = new Store(false);

let nextId = 0;

const isEndpointRequest = ({ url }: Request) => new URL(url).pathname.startsWith("/stillyou/");

function redactPassword(key: string, value: unknown): unknown {
  return key === "password" ? "(sent, but not shown here)" : value;
}

async function decodeRequest(request: Request): Promise<LoggedRequest> {
  const body = await request.text();
  const proof = request.headers.get("StillYou-Proof") ?? "";
  const json = body ? JSON.parse(body, redactPassword) : undefined;
  const token = isEndpointRequest(request) ? json?.message : proof;
  const claims = token ? decodeJwt(token) : undefined;
  return {
    id: nextId++,
    sentAtMs: Date.now(),
    method: request.method,
    path: new URL(request.url).pathname,
    byteCount: new Blob([body, proof]).size,
    signed: claims && { claims, header: decodeProtectedHeader(token) },
    profile: typeof claims?.data === "string" ? base64url.decode(claims.data) : undefined,
    json: isEndpointRequest(request) ? undefined : json,
  };
}

async function readOutcome(request: Request, pending: Promise<Response>): Promise<LoggedRequest["outcome"]> {
  try {
    const response = await pending;
    if (response.ok && isEndpointRequest(request)) isAlarmStored.set((await response.clone().json()).alarm);
    return response.status;
  } catch {
    return "failed";
  }
}

/** `fetch`, which also adds a decoded copy of the request to `requestLog`. The app and stillyou both use it. */
export function loggedFetch(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  const request = new Request(input, init);
  const decoded = decodeRequest(request.clone());
  // The request is sent before it is decoded, since the page may be closing.
  const response = fetch(request);
  const outcome = readOutcome(request, response);
  decoded.then(async (entry) => {
    requestLog.set([entry, ...requestLog.get()].slice(0, MAX_REQUEST_COUNT));
    const settled = { ...entry, outcome: await outcome };
    requestLog.set(requestLog.get().map((other) => (other === entry ? settled : other)));
  });
  return response;
}

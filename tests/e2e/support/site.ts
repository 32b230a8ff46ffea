import { mkdirSync } from "node:fs";
import { getRequestListener } from "@hono/node-server";
import { decodeJwt } from "jose";
import { createApp } from "../../../demo-site/server/app.ts";
import { listenOnFreePort } from "../../support/http.ts";

const SECRET = "a secret for tests, and for nothing else";

/** A request as the server got it, with its answer. */
export interface RecordedRequest {
  url: URL;
  headers: Headers;
  body: string;
  status: number;
  /** The JSON answer of a route. Empty for a file. */
  responseBody: Record<string, unknown>;
}

/** The demo on a free port, with a record of all that reaches it. */
export interface Site {
  origin: string;
  received: RecordedRequest[];
  /** The requests to one path that succeeded. */
  getAccepted(path: string): RecordedRequest[];
  /** The verdict of every decision and proof that arrived, accepted or not. */
  getVerdicts(): unknown[];
  close(): void;
}

/** The signed message that a request carried, as its body or as a proof. */
export function getSignedMessage({ url, headers, body }: RecordedRequest): string | null {
  const isEndpointPost = url.pathname.startsWith("/stillyou/") && body !== "";
  return (isEndpointPost ? JSON.parse(body).message : headers.get("stillyou-proof")) || null;
}

/** Serves the built demo. Recording here, and not in the browser, also catches what a closing page sends. */
export async function startSite(dataDirectory: string, freshForMs?: number): Promise<Site> {
  const { server, port } = await listenOnFreePort();
  const origin = `http://localhost:${port}`;
  mkdirSync(dataDirectory, { recursive: true });
  const app = createApp({
    origins: [origin],
    dataDirectory,
    secret: SECRET,
    isOperator: () => true,
    freshForMs,
  });

  const received: RecordedRequest[] = [];
  async function record(request: Request): Promise<Response> {
    const { url, method, headers } = request;
    const body = await request.text();
    const response = await app.fetch(new Request(url, { method, headers, body: body || undefined }));
    const isJson = response.headers.get("content-type")?.startsWith("application/json");
    const responseBody = isJson ? await response.clone().json() : {};
    received.push({ url: new URL(url), headers, body, status: response.status, responseBody });
    return response;
  }
  server.on("request", getRequestListener(record, { overrideGlobalObjects: false }));

  return {
    origin,
    received,
    getAccepted: (path) => received.filter(({ url, status }) => url.pathname === path && status < 300),
    getVerdicts: () =>
      received.map(getSignedMessage).flatMap((token) => (token && decodeJwt(token).verdict) || []),
    close: () => server.close().closeAllConnections(),
  };
}

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { type IncomingMessage, type OutgoingHttpHeaders, type RequestListener, request } from "node:http";
import { text } from "node:stream/consumers";
import { listenOnFreePort } from "../../support/http.ts";
import { createIdentity } from "./service.ts";

/** An app in any language. `/identify` looks up the cookie `session`, and every other route echoes its request. */
export async function startApp() {
  const { server, port } = await listenOnFreePort();
  const identities = new Map<string, ReturnType<typeof createIdentity>>();
  const app = {
    port,
    identifyUrl: `http://127.0.0.1:${port}/identify`,
    /** While set, this answers in place of `/identify`. */
    identifyOverride: undefined as RequestListener | undefined,
    signIn() {
      const [token, identity] = [randomUUID(), createIdentity()];
      identities.set(token, identity);
      const authenticate = () => Object.assign(identity, { authenticatedAt: new Date().toISOString() });
      return { identity, headers: { cookie: `session=${token}` }, authenticate };
    },
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
  server.on("request", async (incoming, response) => {
    const { method, url, headers } = incoming;
    if (url !== "/identify") return response.end(`${method} ${url} ${await text(incoming)}`.trim());
    if (app.identifyOverride) return app.identifyOverride(incoming, response);
    const identity = identities.get(headers.cookie?.match(/\bsession=([\w-]+)/)?.[1] ?? "");
    return response.writeHead(identity ? 200 : 401).end(JSON.stringify(identity));
  });
  return app;
}

/** What `startApp` returns. */
export type App = Awaited<ReturnType<typeof startApp>>;

/** Sends exactly this path and these headers, and follows no redirect. With a body, the method is POST. */
export async function sendRequest(url: string, headers: OutgoingHttpHeaders = {}, body?: string) {
  const path = url.slice(new URL(url).origin.length);
  const sent = request(url, { path, method: body === undefined ? "GET" : "POST", headers, agent: false }).end(
    body,
  );
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

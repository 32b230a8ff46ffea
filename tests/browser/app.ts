import type { Server } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { decodeJwt } from "jose";
import { createStillYou, type Options, type Store } from "../../js/src/server/index.ts";
import { memoryStore } from "../../js/src/testing.ts";
import { listenOnFreePort } from "../support/http.ts";

const PAGE = `<!doctype html><title>Host</title>
<script type="importmap">{ "imports": { "stillyou": "/dist/index.js", "stillyou/diagnostics": "/dist/diagnostics.js" } }</script>
<textarea></textarea>
<form method="post" action="/transfer"><input name="amount"><button name="speed" value="fast">Send</button></form>
<main></main>`;

/** One request to the endpoint, decoded. */
export interface Received {
  path: string;
  claims: Record<string, unknown>;
  /** The code that it was refused with. */
  error?: string;
  /** Whether the response had the profile's bytes. */
  hasProfile: boolean;
}

/** A host page on the built package and the real backend, with one session that the test controls. */
export class App {
  url = "";
  /** A second origin of the same site and the same session. */
  secondUrl = "";
  readonly received: Received[] = [];
  /** Makes the endpoint respond as a proxy does when its server is down. */
  isDown = false;
  identity: { userId: string; sessionId: string; authenticatedAt: Date | null } | null = null;
  readonly #servers: Server[] = [];

  /** Signs somebody in, or has them authenticate again. */
  authenticate(userId = "alice"): void {
    this.identity = { userId, sessionId: `session of ${userId}`, authenticatedAt: new Date() };
  }

  /** Makes Alice's authentication two minutes old. It must come before her first page load. */
  signInEarlier(): void {
    this.identity?.authenticatedAt?.setTime(Date.now() - 120_000);
  }

  /** The claims of the requests to this path that were not refused. */
  getAcceptedClaims(path: string): Received["claims"][] {
    return this.received.filter((one) => one.path === path && !one.error).map((one) => one.claims);
  }

  /** Whether `rejectIntruder` refuses the session. */
  async isLatched(): Promise<boolean> {
    return (await fetch(`${this.url}/inbox`)).status === 401;
  }

  async listen(store: Store = memoryStore(), options: Partial<Options> = {}): Promise<this> {
    const routes = new Hono();
    [this.url, this.secondUrl] = [await this.#serve(routes), await this.#serve(routes)];
    const identify = () => this.identity;
    const stillYou = createStillYou({
      secret: "s".repeat(32),
      origin: [this.url, this.secondUrl],
      identify,
      store,
      ...options,
    });

    routes.all("/stillyou/:path", async ({ req, text }) => {
      const { message } = req.method === "POST" ? await req.raw.clone().json() : {};
      const response = this.isDown ? text("Bad gateway", 502) : await stillYou.handle(req.raw);
      if (req.param("path") === "endorse") return response;
      const { error, profile } = this.isDown
        ? { error: "down", profile: null }
        : await response.clone().json();
      this.received.push({
        path: req.param("path"),
        claims: message ? decodeJwt(message) : {},
        error,
        hasProfile: !!profile,
      });
      return response;
    });
    routes.post("/transfer", async ({ req, json }) => {
      const recognizedWithin = Number(req.query("recognizedWithin")) || undefined;
      const refusal = await stillYou.requireOwner(req.raw, { recognizedWithin });
      return refusal ?? json({ ...(await req.parseBody()), "stillyou-proof": undefined });
    });
    routes.get("/inbox", async ({ req, text }) => (await stillYou.rejectIntruder(req.raw)) ?? text("Inbox"));
    routes.get("/step-up", ({ html }) => html('<form method="post"><button>Prove it</button></form>'));
    routes.post("/step-up", ({ text }) => {
      this.authenticate();
      return text("Thanks");
    });
    routes.use("/dist/*", serveStatic({ root: "." }));
    routes.get("/", ({ req, html }) =>
      html(PAGE, 200, {
        "Content-Security-Policy": req.query("csp") ?? "",
        "Cross-Origin-Opener-Policy": req.query("coop") ?? "unsafe-none",
      }),
    );
    return this;
  }

  close(): void {
    for (const server of this.#servers) server.close().closeAllConnections();
  }

  async #serve(routes: Hono): Promise<string> {
    const { server, port } = await listenOnFreePort();
    this.#servers.push(server.on("request", getRequestListener(routes.fetch)));
    return `http://localhost:${port}`;
  }
}

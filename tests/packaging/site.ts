import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { getRequestListener } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { listenOnFreePort } from "../support/http.ts";

interface SiteOptions {
  /** The project whose installed `stillyou/server` is the backend. */
  project: string;
  /** The directory of files to serve. */
  files: string;
  /** The pages' origin, where another server passes requests on to this one. */
  origin?: string;
  csp?: string;
}

/** An app with one signed-in user, whose guarded action only a proof of `owner` can pass. */
export async function serveSite({ project, files, origin, csp }: SiteOptions) {
  const installed = createRequire(join(project, "package.json")).resolve("stillyou/server");
  const backend: typeof import("../../js/src/server/index.ts") = await import(pathToFileURL(installed).href);
  const { server, port } = await listenOnFreePort();
  const url = `http://localhost:${port}`;
  const identity = { userId: "alice", sessionId: "first", authenticatedAt: new Date() };
  const stillYou = backend.createStillYou({
    secret: crypto.randomUUID(),
    origin: origin ?? url,
    identify: () => identity,
    store: backend.sqliteStore(join(project, `${crypto.randomUUID()}.sqlite`)),
    freshFor: 0,
  });

  const { fetch } = new Hono()
    .all("/stillyou/:path", (c) => stillYou.handle(c.req.raw))
    .post("/api/transfer", async (c) => (await stillYou.requireOwner(c.req.raw)) ?? c.json({ sent: true }))
    .use((c, next) => {
      c.header("Content-Security-Policy", csp);
      return next();
    })
    .use(serveStatic({ root: files }));
  server.on("request", getRequestListener(fetch, { overrideGlobalObjects: false }));
  return {
    url,
    port,
    async [Symbol.asyncDispose]() {
      server.close().closeAllConnections();
      await stillYou.close();
    },
  };
}

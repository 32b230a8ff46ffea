import { join } from "node:path";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import { throwHttpError } from "./errors.ts";
import { createAccountRoutes } from "./routes/account.ts";
import { createMailboxRoutes } from "./routes/mailbox.ts";
import { createPasskeyRoutes } from "./routes/passkey.ts";
import { createPasswordRoutes } from "./routes/password.ts";
import { createServices, type Services, type Settings } from "./services.ts";

const contentSecurityPolicy = {
  defaultSrc: ["'self'"],
  scriptSrc: ["'self'", "'wasm-unsafe-eval'"],
  baseUri: ["'none'"],
  frameAncestors: ["'none'"],
};

/** The app's own routes, from which the page takes its types. */
export type Api = ReturnType<typeof createApi>;

function createApi(services: Services, origins: string[]) {
  return new Hono()
    .use(bodyLimit({ maxSize: 64 * 1024 }), (c, next) => {
      c.header("Cache-Control", "no-store");
      if (c.req.method !== "POST" || origins.includes(c.req.header("origin") ?? "")) return next();
      throwHttpError(400, `Open the demo at ${origins[0]}, or start it with ORIGIN set to this address.`);
    })
    .use((c, next) => {
      // Tabs share one cookie, so a tab can outlive the guest that it shows. It names that guest in each request.
      const expectedUserId = c.req.header("X-Expected-User");
      if (expectedUserId && expectedUserId !== services.accounts.findSession(c.req.raw)?.userId) {
        throwHttpError(412, "Your sign-in changed during this request. Please try again.");
      }
      return next();
    })
    .route("/account", createAccountRoutes(services))
    .route("/password", createPasswordRoutes(services))
    .route("/passkey", createPasskeyRoutes(services))
    .route("/", createMailboxRoutes(services));
}

/** The whole site: stillyou's endpoint and console, the app's routes and the built page. The console sets its own headers. */
export function createApp(settings: Settings) {
  const services = createServices(settings);
  return new Hono()
    .all("/admin/*", (c) => services.stillYou.handleAdmin(c.req.raw))
    .use(secureHeaders({ contentSecurityPolicy, referrerPolicy: "same-origin" }))
    .all("/stillyou/*", (c) => services.stillYou.handle(c.req.raw))
    .route("/api", createApi(services, settings.origins))
    .use(serveStatic({ root: join(import.meta.dirname, "../dist") }))
    .onError((error, c) => {
      if (error instanceof HTTPException) return c.json({ message: error.message }, error.status);
      console.error(error);
      return c.json({ message: "The demo’s server ran into a problem." }, 500);
    });
}

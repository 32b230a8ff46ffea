import { type Handler, Hono } from "hono";
import { createStillYou } from "stillyou/hono";
import type { Identity, Options } from "stillyou/server";

type Env = { Variables: { identity: Identity | null } };

/** What the app has already, and any further options for stillyou. */
export interface Config extends Omit<Options, "identify" | "admin"> {
  findSession(cookie: string | undefined): Identity | null;
}

const transfer: Handler<Env> = async (c) => c.json({ sent: (await c.req.parseBody()).amount });

/** A Hono app whose own middleware finds the session, with a guarded action. */
export function createApp({ findSession, secret, origin, ...options }: Config) {
  const app = new Hono<Env>();
  app.use((c, next) => {
    c.set("identity", findSession(c.req.header("cookie")));
    return next();
  });

  const stillYou = createStillYou<Env>({ secret, origin, identify: (c) => c.get("identity"), ...options });
  app.all("/stillyou/*", stillYou.handle);
  app.use("/api/*", stillYou.rejectIntruder);
  app.post("/api/transfer", stillYou.requireOwner, transfer);

  return { app, stillYou };
}

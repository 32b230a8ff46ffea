import express from "express";
import session from "express-session";
import { createStillYou } from "stillyou/express";
import type { Store } from "stillyou/server";

declare module "express-session" {
  interface SessionData {
    userId: string;
    /** A number, because session stores keep JSON and a Date would come back as a string. */
    authenticatedAt: number;
  }
}

/** What the app has already. */
export interface Config {
  secret: string;
  origin: string;
  store?: Store;
  /** Checks a passkey assertion with user verification. Gives the user's id, or null. */
  verifyPasskey(assertion: unknown): Promise<string | null>;
}

/** An Express app with express-session, a step-up and a guarded action. */
export function createApp({ secret, origin, store, verifyPasskey }: Config) {
  const app = express();
  app.use(
    session({ secret, resave: false, saveUninitialized: false, cookie: { sameSite: "lax", secure: "auto" } }),
  );

  const stillYou = createStillYou({
    secret,
    origin,
    store,
    stepUpUrl: "/step-up",
    identify: ({ session: { id, userId, authenticatedAt } }) =>
      userId
        ? { userId, sessionId: id, authenticatedAt: authenticatedAt ? new Date(authenticatedAt) : null }
        : null,
  });
  app.use("/stillyou", stillYou.handle);
  app.use(express.json(), express.urlencoded());
  app.use("/api", stillYou.rejectIntruder);
  app.post("/api/transfer", stillYou.requireOwner, (req, res) => res.json({ sent: req.body?.amount }));

  const requireRecentOwner = stillYou.requireOwner({ recognizedWithin: 5 * 60_000 });
  app.get("/api/statement", requireRecentOwner, (_, res) => res.json({ entries: [] }));

  app.get("/api/inbox", (req, res) => res.sendStatus(req.session.userId ? 200 : 401));

  app.post(["/sign-in", "/step-up"], async (req, res, next) => {
    const userId = await verifyPasskey(req.body);
    const isSomebodyElse = req.path === "/step-up" && userId !== req.session.userId;
    if (!userId || isSomebodyElse) return void res.sendStatus(403);
    req.session.regenerate((error) => {
      if (error) return next(error);
      Object.assign(req.session, { userId, authenticatedAt: Date.now() });
      res.sendStatus(204);
    });
  });

  return { app, stillYou };
}

import { Router } from "express";
import { TOTP } from "otpauth";
import type { ExpressStillYou } from "stillyou/express";

/** The app's own user database. */
export interface Accounts {
  /** Returns the user's id, or null. */
  verifyPassword(credentials: unknown): Promise<string | null>;
  /** Redeems the token of a reset email and stores the new password. Returns the user's id, or null. */
  resetPassword(form: unknown): Promise<string | null>;
  /** The TOTP secret in base32. Returns null if the user has none, or has made too many attempts. */
  beginTotpAttempt(userId: string): Promise<string | null>;
  /** Atomically records the code's time step. Returns false unless it is later than the last one used. */
  spendTotpStep(userId: string, step: number): Promise<boolean>;
}

/** Sign-in with a password, and step-up with a code from an authenticator app. */
export function createAuthRoutes(accounts: Accounts, stillYou: ExpressStillYou): Router {
  const routes = Router();

  routes.post("/password/sign-in", async (req, res, next) => {
    const userId = await accounts.verifyPassword(req.body);
    if (!userId) return void res.sendStatus(403);
    req.session.regenerate((error) => {
      if (error) return next(error);
      // The browser may have filled in the password, so `authenticatedAt` stays unset.
      req.session.userId = userId;
      res.sendStatus(204);
    });
  });

  routes.post("/password/step-up", async (req, res, next) => {
    const { userId } = req.session;
    if (!userId || !(await verifyCode(userId, String(req.body?.code)))) return void res.sendStatus(403);
    req.session.regenerate((error) => {
      if (error) return next(error);
      Object.assign(req.session, { userId, authenticatedAt: Date.now() });
      res.sendStatus(204);
    });
  });

  routes.post("/password/reset", async (req, res) => {
    const userId = await accounts.resetPassword(req.body);
    if (userId) await stillYou.revokeDeviceKeys(userId);
    res.sendStatus(userId ? 204 : 403);
  });

  async function verifyCode(userId: string, token: string): Promise<boolean> {
    const secret = await accounts.beginTotpAttempt(userId);
    if (!secret) return false;
    const [totp, timestamp] = [new TOTP({ secret }), Date.now()];
    const stepOffset = totp.validate({ token, timestamp });
    return stepOffset !== null && accounts.spendTotpStep(userId, totp.counter({ timestamp }) + stepOffset);
  }

  return routes;
}

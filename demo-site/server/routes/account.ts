import { type Context, Hono } from "hono";
import type { Session } from "../accounts.ts";
import { throwHttpError } from "../errors.ts";
import type { Services } from "../services.ts";

/** Guest creation, consent, sign-out, export and deletion. */
export function createAccountRoutes({ accounts, wallets, stillYou, isOperator, getFreshMsLeft }: Services) {
  /** Rejects with 403 unless the session authenticated recently and has raised no alarm since. */
  async function requireFreshSession(c: Context): Promise<Session> {
    const session = accounts.requireSession(c);
    const isFresh = getFreshMsLeft(session) > 0 && !(await stillYou.rejectIntruder(c.req.raw));
    // A guest who has no credential yet cannot authenticate, and has no profile to protect.
    if (session.credential && !isFresh) throwHttpError(403, "Confirm that it is you, and try again.");
    return session;
  }

  return new Hono()
    .get("/", (c) => {
      const session = accounts.findSession(c.req.raw);
      if (!session) return c.json({ account: null });
      const { userId, name, consented, credential, authenticatedAtMs } = session;
      const freshMsLeft = getFreshMsLeft(session);
      return c.json({
        account: {
          userId,
          name,
          consented,
          credential,
          authenticatedAtMs,
          freshMsLeft,
          isOperator: isOperator(name),
        },
      });
    })
    .post("/guest", (c) => {
      accounts.createGuest(c);
      return c.body(null, 204);
    })
    .post("/consent", (c) => {
      accounts.recordConsent(accounts.requireSession(c).userId);
      return c.body(null, 204);
    })
    .post("/sign-out", (c) => {
      accounts.signOut(c);
      return c.body(null, 204);
    })
    .post("/export", async (c) => {
      const { userId } = await requireFreshSession(c);
      return c.json({
        account: { ...accounts.exportUser(userId), transfers: wallets.listTransfers(userId) },
        stillyou: await stillYou.exportUser(userId),
      });
    })
    .post("/delete", async (c) => {
      // One request under one authorization. The account goes last, so its owner can retry after any failure.
      const { userId } = await requireFreshSession(c);
      await stillYou.deleteUser(userId);
      accounts.deleteUser(userId);
      return c.body(null, 204, { "Clear-Site-Data": '"storage"' });
    });
}

import { Hono } from "hono";
import * as v from "valibot";
import { throwHttpError, validateJson } from "../errors.ts";
import { MAX_TRANSFER_CENTS, MESSAGES, PAYEES } from "../samples.ts";
import type { Services } from "../services.ts";

const RECENT_TRANSFER_COUNT = 3;
const INVALID_AMOUNT = "Enter an amount from $0.01 to $10,000.00.";

const transferSchema = v.object(
  {
    payee: v.picklist(PAYEES, "There is no such payee."),
    cents: v.message(
      v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MAX_TRANSFER_CENTS)),
      INVALID_AMOUNT,
    ),
  },
  "A payment needs a payee and an amount.",
);
const idempotencyKeySchema = v.pipe(v.string(), v.uuid());

/** The app itself, with one route behind each guard. */
export function createMailboxRoutes({ accounts, wallets, stillYou, getFreshMsLeft }: Services) {
  return new Hono()
    .use("/mailbox", async (c, next) => (await stillYou.rejectIntruder(c.req.raw)) ?? next())
    .get("/mailbox", (c) => {
      const { userId } = accounts.requireSession(c);
      return c.json({
        messages: MESSAGES,
        balanceCents: wallets.getBalanceCents(userId),
        transfers: wallets.listTransfers(userId, RECENT_TRANSFER_COUNT),
      });
    })
    .post("/transfer", validateJson(transferSchema), async (c) => {
      const session = accounts.requireSession(c);
      const idempotencyKey = c.req.header("Idempotency-Key");
      if (!v.is(idempotencyKeySchema, idempotencyKey)) {
        throwHttpError(400, "A payment needs a UUID in its Idempotency-Key header.");
      }
      const request = { ...c.req.valid("json"), idempotencyKey };

      // This lookup precedes the guard. Refusing the retry of a completed payment would report it as unpaid.
      const completed = wallets.findTransfer(session.userId, request);
      if (completed) return c.json(completed);

      const passedOn = getFreshMsLeft(session) ? "fresh-authentication" : "owner";
      const refusal = await stillYou.requireOwner(c.req.raw);
      return refusal ?? c.json(wallets.createTransfer(session.userId, request, passedOn));
    });
}

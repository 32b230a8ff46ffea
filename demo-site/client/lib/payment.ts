import type { Status, Watch } from "stillyou";
import { PAYEES } from "../../server/samples.ts";
import type { Transfer } from "../../server/wallets.ts";
import { api, readBody, throwNetworkError } from "./api.ts";
import { ApiError, describeError } from "./errors.ts";
import { Store } from "./store.ts";

/** The payment form. One `idempotencyKey` stands for one intended payment, however often it is submitted. */
export interface Draft {
  payee: (typeof PAYEES)[number];
  /** In dollars, as typed. */
  amount: string;
  idempotencyKey: string;
}

/** The body of the guard's 401. */
export interface Challenge {
  status: Status;
  reason: string;
}

/** The result of submitting a draft. */
export type Outcome = { draft: Draft } & (
  | { kind: "sent"; transfer: Transfer }
  | { kind: "challenged"; challenge: Challenge }
  | { kind: "rejected"; message: string }
  /** No usable response arrived, so the money may or may not have moved. */
  | { kind: "unconfirmed" }
);

/** The form's current values. */
export const paymentDraft = new Store<Draft>({
  payee: PAYEES[0],
  amount: "85.00",
  idempotencyKey: createKey(),
});

/** The result of the latest submission. */
export const paymentOutcome = new Store<Outcome | null>(null);

/** `randomUUID` is missing on an insecure origin, where stillyou does not start and no payment is made. */
function createKey(): string {
  return isSecureContext ? crypto.randomUUID() : "";
}

/** The draft's amount in cents. */
export const getCents = ({ amount }: Draft) => Math.round(Number(amount) * 100);

/** Starts a different payment, with a new key. Nothing that was offered for the previous one remains. */
export function editDraft(changes: Partial<Draft> = {}): void {
  paymentDraft.set({ ...paymentDraft.get(), ...changes, idempotencyKey: createKey() });
  paymentOutcome.set(null);
}

/** Drops a challenge that an authentication or an unlock has made obsolete. */
export function clearChallenge(): void {
  if (paymentOutcome.get()?.kind === "challenged") paymentOutcome.set(null);
}

/** Submits `draft` with a proof from `watch`, and publishes the outcome. */
export async function sendPayment(watch: Watch, draft: Draft): Promise<void> {
  const outcome = await postTransfer(watch, draft).catch((error): Outcome => {
    const isRejected = error instanceof ApiError && error.status < 500;
    return isRejected
      ? { draft, kind: "rejected", message: describeError(error) }
      : { draft, kind: "unconfirmed" };
  });
  // After an edit, only an outcome that may have moved money is still worth showing.
  const isObsolete = draft !== paymentDraft.get() && ["challenged", "rejected"].includes(outcome.kind);
  paymentOutcome.set(isObsolete ? null : outcome);
}

async function postTransfer(watch: Watch, draft: Draft): Promise<Outcome> {
  const response: Response = await api.transfer
    .$post(
      { json: { payee: draft.payee, cents: getCents(draft) } },
      { fetch: watch.fetch, headers: { "Idempotency-Key": draft.idempotencyKey } },
    )
    .catch(throwNetworkError);
  if (response.headers.has("WWW-Authenticate"))
    return { draft, kind: "challenged", challenge: await response.json() };
  return { draft, kind: "sent", transfer: await readBody(response) };
}

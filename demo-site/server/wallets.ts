import type { DatabaseSync } from "node:sqlite";
import { throwHttpError } from "./errors.ts";

/** A completed payment. */
export type Transfer = {
  idempotencyKey: string;
  payee: string;
  cents: number;
  /** The condition on which `requireOwner` passed the request. */
  passedOn: "owner" | "fresh-authentication";
  createdAtMs: number;
};

/** What the page sends to make a payment. */
export type TransferRequest = Pick<Transfer, "idempotencyKey" | "payee" | "cents">;

const SELECT_TRANSFERS = "SELECT idempotencyKey, payee, cents, passedOn, createdAtMs FROM transfers";

/** Balances and payments. Each idempotency key moves money at most once. */
export class Wallets {
  readonly #database: DatabaseSync;

  constructor(database: DatabaseSync) {
    this.#database = database;
  }

  /** The user's balance. */
  getBalanceCents(userId: string): number {
    return Number(
      this.#database.prepare("SELECT balanceCents FROM users WHERE id = ?").get(userId)?.balanceCents,
    );
  }

  /** The user's payments, newest first. A negative `limit` returns all of them. */
  listTransfers(userId: string, limit = -1): Transfer[] {
    return this.#database
      .prepare(`${SELECT_TRANSFERS} WHERE userId = ? ORDER BY rowid DESC LIMIT ?`)
      .all(userId, limit) as Transfer[];
  }

  /** The payment that an earlier request with this key made. Rejects a key reused with another payee or amount. */
  findTransfer(userId: string, { idempotencyKey, payee, cents }: TransferRequest): Transfer | undefined {
    const stored = this.#database
      .prepare(`${SELECT_TRANSFERS} WHERE userId = ? AND idempotencyKey = ?`)
      .get(userId, idempotencyKey) as Transfer | undefined;
    if (stored && (stored.payee !== payee || stored.cents !== cents)) {
      throwHttpError(422, "This idempotency key belongs to a different payment.");
    }
    return stored;
  }

  /** Debits the user and records the payment in one transaction, unless a concurrent request already has. */
  createTransfer(userId: string, request: TransferRequest, passedOn: Transfer["passedOn"]): Transfer {
    this.#database.exec("BEGIN IMMEDIATE");
    try {
      const transfer =
        this.findTransfer(userId, request) ??
        this.#debit(userId, { ...request, passedOn, createdAtMs: Date.now() });
      this.#database.exec("COMMIT");
      return transfer;
    } finally {
      if (this.#database.isTransaction) this.#database.exec("ROLLBACK");
    }
  }

  #debit(userId: string, transfer: Transfer): Transfer {
    const { changes } = this.#database
      .prepare(
        "UPDATE users SET balanceCents = balanceCents - :cents WHERE id = :userId AND balanceCents >= :cents",
      )
      .run({ userId, cents: transfer.cents });
    if (!changes) throwHttpError(422, "There is not that much play money left.");
    this.#database
      .prepare(
        "INSERT INTO transfers VALUES (:userId, :idempotencyKey, :payee, :cents, :passedOn, :createdAtMs)",
      )
      .run({ userId, ...transfer });
    return transfer;
  }
}

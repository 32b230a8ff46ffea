import { Webhook } from "standardwebhooks";
import type { Alarm } from "../admin/types.ts";
import type { BackgroundTasks } from "../background.ts";
import { createTag } from "../crypto/tag.ts";
import type { HistoryTables } from "../history/tables.ts";
import { HOUR_MS, MINUTE_MS, SECOND_MS } from "../limits.ts";
import { deriveRowId } from "../store/row-id.ts";
import type { Tables } from "../store/tables.ts";
import { formatTime, type GetTime } from "../time.ts";
import type { Emit } from "./events.ts";
import type { Metrics } from "./metrics.ts";
import type { WebhookPayload, WebhookTarget } from "./webhook-types.ts";

const TABLE = "stillyou_outbox";
type OutboxRow = Tables[typeof TABLE];

interface Dependencies {
  tables: HistoryTables;
  tasks: BackgroundTasks;
  metrics: Metrics;
  emit: Emit;
  getTime: GetTime;
}

/** The delay after each failed attempt. After the last, the message is abandoned. */
const RETRY_DELAYS_MS = [
  5 * SECOND_MS,
  5 * MINUTE_MS,
  30 * MINUTE_MS,
  ...[2, 5, 10, 14, 20, 24].map((hours) => hours * HOUR_MS),
];
const REQUEST_TIMEOUT_MS = 15 * SECOND_MS;
/** How long a claimed message is hidden from other servers. If its sender dies, it is due again after this. */
const LEASE_MS = 2 * MINUTE_MS;
const POLL_INTERVAL_MS = 5 * SECOND_MS;
const MAX_CONCURRENT_REQUESTS = 16;

/** Delivers Standard Webhooks at least once, from an outbox that all servers share. */
export class Webhooks {
  readonly #targets: ReadonlyMap<string, { url: string; signer: Webhook }>;
  readonly #dependencies: Dependencies;
  #polledAt = -Infinity;

  constructor(targets: readonly WebhookTarget[], dependencies: Dependencies) {
    this.#targets = new Map(
      targets.map(({ url, secret }) => [createTag("webhook", url), { url, signer: new Webhook(secret) }]),
    );
    this.#dependencies = dependencies;
  }

  /** Stores a message for each target, once for each alarm and type, and starts its delivery. */
  async enqueue(type: WebhookPayload["type"], userTag: string, alarm: Alarm): Promise<void> {
    if (this.#targets.size === 0) return;
    const { tables, tasks, getTime } = this.#dependencies;
    const now = getTime();
    const body = JSON.stringify({ type, timestamp: formatTime(now), data: alarm } satisfies WebhookPayload);
    const rows = [...this.#targets.keys()].map((target) => ({
      id: deriveRowId(Date.parse(alarm.at), alarm.id, type, target),
      user_tag: userTag,
      target,
      body,
      attempt_count: 0,
      next_attempt_at: now,
    }));
    const inserted = await tables.execute((db) =>
      db
        .insertInto(TABLE)
        .values(rows)
        .onConflict((conflict) => conflict.doNothing())
        .returningAll()
        .execute(),
    );
    for (const row of inserted) tasks.add(this.#deliver(row));
  }

  /** Starts to deliver the messages that are due, unless that was done within the poll interval. */
  pollIfDue(): void {
    const { tasks, getTime } = this.#dependencies;
    if (this.#targets.size === 0 || getTime() - this.#polledAt < POLL_INTERVAL_MS) return;
    tasks.add(this.#poll());
  }

  async #poll(): Promise<void> {
    const { tables, tasks, getTime } = this.#dependencies;
    this.#polledAt = getTime();
    let isBacklogged = false;
    try {
      const rows = await tables.execute((db) =>
        db
          .selectFrom(TABLE)
          .selectAll()
          .where("next_attempt_at", "<=", getTime())
          .where("target", "in", [...this.#targets.keys()])
          .orderBy("next_attempt_at")
          .limit(MAX_CONCURRENT_REQUESTS)
          .execute(),
      );
      await Promise.all(rows.map((row) => this.#deliver(row)));
      isBacklogged = rows.length === MAX_CONCURRENT_REQUESTS;
    } finally {
      tasks.schedule("webhooks", isBacklogged ? 0 : POLL_INTERVAL_MS, () => this.#poll());
    }
  }

  async #deliver(row: OutboxRow): Promise<void> {
    const { metrics, getTime } = this.#dependencies;
    const attempt_count = row.attempt_count + 1;
    if (!(await this.#update(row, { attempt_count, next_attempt_at: getTime() + LEASE_MS }))) return;
    const isDelivered = await this.#send(row);
    const delayMs = isDelivered ? undefined : RETRY_DELAYS_MS[row.attempt_count];
    if (isDelivered) metrics.countWebhookAttempt("delivered");
    else metrics.countWebhookAttempt(delayMs === undefined ? "abandoned" : "failed");
    // A finished row stays, without its body, so that a repeated alarm is not enqueued again.
    const changes =
      delayMs === undefined ? { next_attempt_at: null, body: "" } : { next_attempt_at: getTime() + delayMs };
    await this.#update({ ...row, attempt_count }, changes);
  }

  /** Returns whether the target answered with a 2xx status. */
  async #send({ id, target, body }: OutboxRow): Promise<boolean> {
    const receiver = this.#targets.get(target);
    if (!receiver) return false;
    const messageId = `msg_${id}`;
    // Receivers compare this with their own clock, so it is never a test's clock.
    const sentAt = new Date();
    const headers = {
      "content-type": "application/json",
      "webhook-id": messageId,
      "webhook-timestamp": String(Math.floor(sentAt.getTime() / SECOND_MS)),
      "webhook-signature": receiver.signer.sign(messageId, sentAt, body),
    };
    let failure: string;
    try {
      const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
      const response = await fetch(receiver.url, {
        method: "POST",
        headers,
        body,
        redirect: "manual",
        signal,
      });
      await response.body?.cancel();
      if (response.ok) return true;
      failure = `status ${response.status}`;
    } catch (error) {
      const { name, cause } = error as Error & { cause?: { code?: string } };
      failure = cause?.code ?? name;
    }
    // The rest of a webhook's URL is often a credential.
    const message = `The webhook ${messageId} to ${new URL(receiver.url).host} failed: ${failure}.`;
    this.#dependencies.emit(null, { type: "warning", code: "webhook_failed", message });
    return false;
  }

  /** Changes the row, unless another server has made an attempt since it was read. Returns whether it did. */
  async #update({ id, attempt_count }: OutboxRow, changes: Partial<OutboxRow>): Promise<boolean> {
    const { numUpdatedRows } = await this.#dependencies.tables.execute((db) =>
      db
        .updateTable(TABLE)
        .set(changes)
        .where((where) => where.and({ id, attempt_count }))
        .executeTakeFirstOrThrow(),
    );
    return numUpdatedRows === 1n;
  }
}

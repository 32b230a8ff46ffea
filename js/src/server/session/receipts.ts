import type { Kind } from "../crypto/claims.ts";
import {
  CLOCK_SKEW_MS,
  MESSAGES_PER_MINUTE,
  MINUTE_MS,
  NONCE_LIFETIME_MS,
  UPLOAD_NONCE_LIFETIME_MS,
  UPLOADS_PER_MINUTE,
} from "../limits.ts";
import { Refusal } from "../refusal.ts";

/** The messages that share a rate limit. Alarms have none. */
export type Category = Kind | "alarm";

/** The record that a message was accepted. A tuple, because a session rewrites its list with every message. */
export type Receipt = readonly [category: Category, tab: string, seq: number, at: number];

const MAX_ALARM_RECEIPTS = 32;
/** The allowance for a foreign nonce, plus the skew of the server that accepts it and of the one that prunes. */
const RETENTION_MARGIN_MS = 3 * CLOCK_SKEW_MS;

/** How long a nonce is valid in a message of this category. */
export function getNonceLifetimeMs(category: Category): number {
  return category === "profile" ? UPLOAD_NONCE_LIFETIME_MS : NONCE_LIFETIME_MS;
}

/**
 * Adds a receipt, or refuses a message that is replayed, out of order or over the rate limit. A receipt is pruned once
 * its nonce is stale on every server, so the rate bounds the list. Alarms never go stale, and the latest few stay.
 */
export function addReceipt(
  receipts: readonly Receipt[],
  category: Category,
  message: { tab: string; seq: number },
  now: number,
): Receipt[] {
  const alarms: Receipt[] = [];
  const others: Receipt[] = [];
  let recentCount = 0;
  for (const receipt of receipts) {
    const [receiptCategory, tab, seq, at] = receipt;
    const isRecent = now - at < MINUTE_MS;
    if (receiptCategory === category) {
      if (isRecent) recentCount += 1;
      if (tab === message.tab && seq === message.seq) throw new Refusal("replayed");
      if (tab === message.tab && category === "decision") {
        if (seq > message.seq) throw new Refusal("reordered");
        // The new receipt refuses every earlier decision of its tab, so this one only counts for the rate.
        if (!isRecent) continue;
      }
    }
    if (receiptCategory === "alarm") alarms.push(receipt);
    else if (now - at <= getNonceLifetimeMs(receiptCategory) + RETENTION_MARGIN_MS) others.push(receipt);
  }
  const rateLimit = category === "profile" ? UPLOADS_PER_MINUTE : MESSAGES_PER_MINUTE;
  if (category !== "alarm" && recentCount >= rateLimit) throw new Refusal("too_frequent");
  return [...alarms.slice(-MAX_ALARM_RECEIPTS), ...others, [category, message.tab, message.seq, now]];
}

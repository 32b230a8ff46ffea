import type { Admin, UserOperations } from "./admin/types.ts";
import type { Check, OwnerOptions } from "./guard/policy.ts";
import type { Identity } from "./session/identity.ts";
import type { Guard } from "./signals/events.ts";

/** What `check` takes. */
export interface CheckInput extends OwnerOptions {
  /** Who is signed in, or null if nobody is. */
  identity: Identity | null | undefined;
  /** What `watch.proof()` gave the page. A form field can be passed as it comes. */
  proof?: unknown;
  /** Whose rule to apply. The default is `requireOwner`. */
  guard?: Guard;
}

/** What every adapter offers beside its handlers. Except for `check`, these reject with a StoreError if the store fails. */
export interface Operations extends UserOperations {
  /** A guard for where there is no request, such as a Server Action or a WebSocket message. */
  check(input: CheckInput): Promise<Check>;
  /** What the console shows and does. */
  readonly admin: Admin;
  /** This process's metrics in Prometheus's text format. */
  getMetrics(): Promise<{ contentType: string; body: string }>;
  /** Seals every profile under the first secret, so that the others can be dropped. */
  resealProfiles(): Promise<{ resealed: number; unreadable: number }>;
  /** Removes expired records and history now, and returns the number of records. Traffic does this every 10 minutes. */
  removeExpired(): Promise<number>;
  /** Opens, migrates and reads the store, so that a fault shows at start-up. It also starts to deliver webhooks. */
  ready(): Promise<void>;
  /** Finishes the work in the background, and closes the store. */
  close(): Promise<void>;
}

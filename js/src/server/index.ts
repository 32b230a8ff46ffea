/** `stillyou/server`: the backend, for anything that implements the Fetch API. */

import { fromRequest, resolveLocation, toResponse } from "./adapters/fetch.ts";
import { createCore } from "./core.ts";
import type { GuardRule, OwnerOptions } from "./guard/policy.ts";
import { getRequestWaitUntil } from "./http/wait-until.ts";
import type { Operations } from "./operations.ts";
import type { Options } from "./options.ts";

export type * from "./admin/types.ts";
export type { Check, OwnerOptions } from "./guard/policy.ts";
export type { CheckInput, Operations } from "./operations.ts";
export type { AdminOptions, Options } from "./options.ts";
export type { RefusalCode } from "./refusal.ts";
export type { Identity } from "./session/identity.ts";
export { type CaepClaims, type CaepOptions, type RiskLevel, toCaep } from "./signals/caep.ts";
export type { Guard, Status, StillYouEvent } from "./signals/events.ts";
export type { WebhookPayload, WebhookTarget } from "./signals/webhook-types.ts";
export { StoreError, type StoreErrorCode } from "./store/error.ts";
export { postgresStore } from "./store/postgres.ts";
export { sqliteStore } from "./store/sqlite.ts";
export type { Entry, Store, WriteOptions } from "./store/store.ts";

/** The backend. Its methods need no `this`. */
export interface StillYou<Native extends Request = Request> extends Operations {
  /** Answers any request under the endpoint. */
  handle(request: Native): Promise<Response>;
  /** Answers any request under the mount point of the console and the admin API. */
  handleAdmin(request: Native): Promise<Response>;
  /**
   * Passes a request after a fresh authentication, or with an unspent proof of `owner`.
   * Returns undefined to go on, or the response to send.
   */
  requireOwner(request: Native, options?: OwnerOptions): Promise<Response | undefined>;
  /** Passes every request but those of a session latched as `intruder`. Returns undefined or the response to send. */
  rejectIntruder(request: Native): Promise<Response | undefined>;
}

/** Creates the backend. Throws a TypeError if an option is wrong. */
export function createStillYou<Native extends Request = Request>(options: Options<Native>): StillYou<Native> {
  const core = createCore(options, getRequestWaitUntil);
  async function runGuard(rule: GuardRule, request: Native): Promise<Response | undefined> {
    const refusal = await core.guard(rule, fromRequest(request), request);
    return refusal && toResponse(resolveLocation(refusal, request, core.origins));
  }
  return {
    ...core.operations,
    handle: async (request) => toResponse(await core.handle(fromRequest(request), request)),
    handleAdmin: async (request) => toResponse(await core.handleAdmin(fromRequest(request), request)),
    requireOwner: (request, { recognizedWithin } = {}) =>
      runGuard({ guard: "requireOwner", recognizedWithin }, request),
    rejectIntruder: (request) => runGuard({ guard: "rejectIntruder" }, request),
  };
}

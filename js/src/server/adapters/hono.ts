/** `stillyou/hono`: the backend as Hono middleware. */

import type { Context, Env, Handler, MiddlewareHandler } from "hono";
import { createCore } from "../core.ts";
import type { GuardRule } from "../guard/policy.ts";
import { type HttpRequest, PROOF_NAME } from "../http/exchange.ts";
import { getWaitUntil, type WaitUntil } from "../http/wait-until.ts";
import type { Operations } from "../operations.ts";
import type { Options } from "../options.ts";
import { fromRequest, isForm, toResponse } from "./fetch.ts";
import { createOwnerGuard, type OwnerGuard } from "./owner-guard.ts";

/** The backend, for Hono. */
export interface HonoStillYou<E extends Env> extends Operations {
  /** Mount it for every method under the endpoint. */
  handle: Handler<E>;
  /** Mount it for every method where the console and the admin API should be. */
  handleAdmin: Handler<E>;
  /** Passes a fresh authentication or a proof of `owner`. */
  requireOwner: OwnerGuard<MiddlewareHandler<E>>;
  /** Passes all but a session latched as `intruder`. */
  rejectIntruder: MiddlewareHandler<E>;
}

/** Creates the backend. `identify` and `authorize` receive Hono's context, with what earlier middleware put there. */
export function createStillYou<E extends Env = Env>(options: Options<Context<E>>): HonoStillYou<E> {
  const core = createCore(options, getContextWaitUntil);
  const createGuard =
    (rule: GuardRule): MiddlewareHandler<E> =>
    async (c, next) => {
      const refusal = await core.guard(rule, fromContext(c), c);
      return refusal ? toResponse(refusal) : next();
    };
  return {
    ...core.operations,
    handle: async (c) => toResponse(await core.handle(fromContext(c), c)),
    handleAdmin: async (c) => toResponse(await core.handleAdmin(fromContext(c), c)),
    requireOwner: createOwnerGuard(createGuard),
    rejectIntruder: createGuard({ guard: "rejectIntruder" }),
  };
}

function getContextWaitUntil(c: Context): WaitUntil | undefined {
  try {
    return getWaitUntil(c.executionCtx);
  } catch {
    // Hono throws where the platform has no execution context.
    return undefined;
  }
}

function fromContext({ req }: Context): HttpRequest {
  const request = fromRequest(req.raw);
  if (!req.raw.bodyUsed) return request;
  // Earlier middleware, such as a validator, has read the body, and Hono has cached it.
  return {
    ...request,
    readText: () => req.text(),
    // As with an unread body, a malformed form has no proof.
    readFormProof: async () =>
      isForm(request) && (await req.parseBody().catch(() => undefined))?.[PROOF_NAME],
  };
}

/** `stillyou/express`: the backend as Express middleware. */

import type { Request, RequestHandler, Response } from "express";
import { createCore } from "../core.ts";
import type { GuardRule } from "../guard/policy.ts";
import { type HttpRequest, type HttpResponse, PROOF_NAME } from "../http/exchange.ts";
import type { Operations } from "../operations.ts";
import type { Options } from "../options.ts";
import { fromIncomingMessage } from "./node.ts";
import { createOwnerGuard, type OwnerGuard } from "./owner-guard.ts";

/** The backend, for Express 4 and 5. */
export interface ExpressStillYou extends Operations {
  /** Mount it at the endpoint, after the session middleware and before `express.json`, whose limit is 100 kB. */
  handle: RequestHandler;
  /** Mount it where the console and the admin API should be. */
  handleAdmin: RequestHandler;
  /** Passes a fresh authentication or a proof of `owner`. To guard a form, put its body parser first. */
  requireOwner: OwnerGuard<RequestHandler>;
  /** Passes all but a session latched as `intruder`. */
  rejectIntruder: RequestHandler;
}

/** Creates the backend. `identify` and `authorize` receive Express's own `req`. */
export function createStillYou(options: Options<Request>): ExpressStillYou {
  const core = createCore(options);
  const createGuard = (rule: GuardRule) => createMiddleware((request, req) => core.guard(rule, request, req));
  return {
    ...core.operations,
    handle: createMiddleware(core.handle),
    handleAdmin: createMiddleware(core.handleAdmin),
    requireOwner: createOwnerGuard(createGuard),
    rejectIntruder: createGuard({ guard: "rejectIntruder" }),
  };
}

function createMiddleware(
  handle: (request: HttpRequest, req: Request) => Promise<HttpResponse | undefined>,
): RequestHandler {
  return (req, res, next) => {
    handle(fromExpress(req), req)
      .then((response) => (response ? sendResponse(res, response) : next()))
      .catch(next);
  };
}

function fromExpress(req: Request): HttpRequest {
  const request = fromIncomingMessage(req);
  return {
    ...request,
    url: req.originalUrl,
    readFormProof: () => req.body?.[PROOF_NAME],
    async readText(maxBytes) {
      // A body parser may have read the body already.
      if (typeof req.body === "string" || Buffer.isBuffer(req.body)) return req.body.toString();
      if (req.body && req.readableEnded) return JSON.stringify(req.body);
      return request.readText(maxBytes);
    },
  };
}

function sendResponse(res: Response, { status, headers: { vary, ...headers }, body }: HttpResponse): void {
  if (vary) res.vary(vary);
  res.status(status).set(headers).end(body);
}

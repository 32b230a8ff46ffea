import { createAdminHandler } from "./admin/handler.ts";
import { createAdminRoutes } from "./admin/routes.ts";
import { createComponents } from "./components.ts";
import type { GuardRule } from "./guard/policy.ts";
import type { HttpRequest, HttpResponse } from "./http/exchange.ts";
import { createGuardHandler, type GuardHandler } from "./http/guard-handler.ts";
import { findWaitUntil, type WaitUntil } from "./http/wait-until.ts";
import type { Operations } from "./operations.ts";
import { type Options, parseOptions } from "./options.ts";
import { waitUntilOpen } from "./store/sql.ts";
import { sqliteStore } from "./store/sqlite.ts";

/** The key of an instance's hooks for `stillyou/testing`. It is registered, so that it is the same across bundles. */
export const TEST_HOOKS = Symbol.for("stillyou.testHooks");

/** What an instance holds under TEST_HOOKS. */
export type TestHooks = ReturnType<typeof createComponents>["testHooks"];

/** The whole server, for an adapter to translate. `native` is the framework's own form of `request`. */
export interface Core<Native> {
  readonly operations: Operations;
  readonly origins: ReadonlySet<string>;
  /** Answers a request under the endpoint. */
  handle(request: HttpRequest, native: Native): Promise<HttpResponse>;
  /** Answers a request under the console's mount point. */
  handleAdmin(request: HttpRequest, native: Native): Promise<HttpResponse>;
  /** Returns undefined to go on, or the refusal to send. */
  guard(rule: GuardRule, request: HttpRequest, native: Native): Promise<HttpResponse | undefined>;
  /** Runs a guard for an identity that the caller has established. */
  guardIdentity: GuardHandler;
}

/** Builds the server. Nothing is opened until it is used. `getWaitUntil` looks for `waitUntil` on a native request. */
export function createCore<Native>(
  options: Options<Native>,
  getWaitUntil?: (native: Native) => WaitUntil | undefined,
): Core<Native> {
  const settings = parseOptions(options);
  const store = options.store ?? sqliteStore();
  const components = createComponents(store, settings, options);
  const { endpoint, guards, admin, userOperations, maintenance } = components;
  const handleGuard = createGuardHandler(guards, settings);
  const handleAdmin = createAdminHandler(
    createAdminRoutes(admin, userOperations),
    options.admin,
    components.emit,
  );

  /** Awaits `result`, then hands the work that remains to the platform. */
  async function finishRequest<T>(result: Promise<T>, native?: Native): Promise<T> {
    try {
      return await result;
    } finally {
      maintenance.startDueTasks();
      const waitUntil = options.waitUntil ?? (native && getWaitUntil?.(native)) ?? findWaitUntil();
      if (waitUntil) waitUntil(maintenance.flush());
    }
  }

  const operations: Operations = {
    ...userOperations,
    admin,
    check: ({ identity, proof, guard = "requireOwner", recognizedWithin }) =>
      finishRequest(guards.check({ guard, recognizedWithin }, identity, () => proof)),
    getMetrics: () => components.metrics.render(),
    resealProfiles: () => components.profiles.resealAll(),
    removeExpired: () => maintenance.removeExpired(),
    async ready() {
      await waitUntilOpen(store);
      await components.enforcement.load();
      components.webhooks.pollIfDue();
    },
    async close() {
      await maintenance.flush();
      await components.tasks.stop();
      await store.close();
    },
  };

  return {
    operations: Object.assign(operations, { [TEST_HOOKS]: components.testHooks }),
    origins: settings.origins,
    handle: (request, native) =>
      finishRequest(
        endpoint.handle(request, () => options.identify(native)),
        native,
      ),
    handleAdmin: (request, native) => finishRequest(handleAdmin(request, native), native),
    async guard(rule, request, native) {
      const identity = await options.identify(native);
      return (await finishRequest(handleGuard(request, { rule, identity }), native)).response;
    },
    guardIdentity: (request, call) => finishRequest(handleGuard(request, call)),
  };
}

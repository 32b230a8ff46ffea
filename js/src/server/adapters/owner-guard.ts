import { type GuardRule, type OwnerOptions, validateRule } from "../guard/policy.ts";

/** A middleware that, called with options alone, returns the middleware for those options. */
export type OwnerGuard<Middleware> = ((options: OwnerOptions) => Middleware) & Middleware;

/** Creates `requireOwner` for a framework that calls its middleware with two or more arguments. */
export function createOwnerGuard<Middleware extends (...args: never[]) => unknown>(
  createMiddleware: (rule: GuardRule) => Middleware,
): OwnerGuard<Middleware> {
  const strictMiddleware = createMiddleware({ guard: "requireOwner" });
  // Hono tells middleware from handlers by their number of parameters, so this declares two.
  function requireOwner(first: unknown, second: unknown, ...rest: unknown[]) {
    if (second !== undefined) return Reflect.apply(strictMiddleware, undefined, [first, second, ...rest]);
    const rule: GuardRule = { ...(first as OwnerOptions), guard: "requireOwner" };
    validateRule(rule);
    return createMiddleware(rule);
  }
  return requireOwner as unknown as OwnerGuard<Middleware>;
}

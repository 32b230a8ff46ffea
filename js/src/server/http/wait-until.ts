/** Keeps a serverless function alive until `work` settles. */
export type WaitUntil = (work: Promise<unknown>) => void;

interface RequestContext {
  waitUntil?: WaitUntil;
}

interface PlatformGlobals {
  [key: symbol]: { get?(): RequestContext | undefined } | undefined;
  Netlify?: { context?: RequestContext | null };
}

const NEXT_CONTEXT = Symbol.for("@next/request-context");
const VERCEL_CONTEXT = Symbol.for("@vercel/request-context");

/** The `waitUntil` of `context`, bound to it. */
export function getWaitUntil(context: object | null | undefined): WaitUntil | undefined {
  return (context as RequestContext | null | undefined)?.waitUntil?.bind(context);
}

/** The `waitUntil` that srvx puts on its requests, beside `runtime`. That of a request in a Next.js proxy only throws. */
export function getRequestWaitUntil(request: Request): WaitUntil | undefined {
  return "runtime" in request ? getWaitUntil(request) : undefined;
}

/** The `waitUntil` of the current request, on the platforms that publish it globally. */
export function findWaitUntil(): WaitUntil | undefined {
  const globals = globalThis as unknown as PlatformGlobals;
  return getWaitUntil(
    globals[NEXT_CONTEXT]?.get?.() ?? globals[VERCEL_CONTEXT]?.get?.() ?? globals.Netlify?.context,
  );
}

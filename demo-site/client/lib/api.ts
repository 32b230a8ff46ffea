import { hc, type InferResponseType } from "hono/client";
import type { Api } from "../../server/app.ts";
import { ApiError, NetworkError } from "./errors.ts";
import { loggedFetch } from "./request-log.ts";
import { account, isTabStale } from "./session.ts";

const TIMEOUT_MS = 20_000;

/** The app's own backend. */
export const api = hc<Api>("/api", {
  fetch: loggedFetch,
  headers: () => ({ "X-Expected-User": account.get()?.userId ?? "" }),
  init: {
    get signal() {
      return AbortSignal.timeout(TIMEOUT_MS);
    },
  },
});

/** The guest's mail, balance and recent payments. */
export type Mailbox = InferResponseType<typeof api.mailbox.$get>;

type JsonResponse = { ok: boolean; status: number; json(): Promise<unknown> };

type BodyOf<Typed extends JsonResponse> = Awaited<ReturnType<Typed["json"]>>;

/** Rethrows a failure of `fetch`, or of reading a body, as a NetworkError. */
export function throwNetworkError(cause: unknown): never {
  throw new NetworkError({ cause });
}

/** The JSON body of a successful response, or undefined for a 204. Throws an ApiError or a NetworkError. */
export async function readBody<Typed extends JsonResponse>(
  request: Typed | Promise<Typed>,
): Promise<BodyOf<Typed>> {
  const response = await Promise.resolve(request).catch(throwNetworkError);
  if (response.status === 204) return undefined as BodyOf<Typed>;
  if (response.ok) return (await response.json().catch(throwNetworkError)) as BodyOf<Typed>;
  if (response.status === 412) {
    // A step-up replaces the cookie, so a request that was in flight then gets a 412 too. A second one does not.
    const { status } = await api.account.$get().catch(throwNetworkError);
    if ((status as number) === 412) isTabStale.set(true);
  }
  const { message } = (await response.json().catch(() => ({}))) as { message?: string };
  throw new ApiError(response.status, response.status < 500 ? message : undefined);
}

import type { UserData } from "../admin/user-data.ts";
import type { Kind } from "../crypto/claims.ts";
import type { VerifyMessage } from "../crypto/message.ts";
import type { Guards } from "../guard/guards.ts";
import { MESSAGE_BYTES, UPLOAD_BYTES } from "../limits.ts";
import type { ProfileSync } from "../profile/sync.ts";
import { Refusal } from "../refusal.ts";
import type { Caller } from "../session/identity.ts";
import type { SessionState } from "../session/latch.ts";
import { acceptUnlessLatched } from "../session/messages.ts";
import type { SessionMonitor } from "../session/monitor.ts";
import { isFresh } from "../session/session.ts";
import { getQuery } from "./exchange.ts";

/** One request to a route, from somebody who is signed in. */
export interface RouteCall {
  readonly caller: Caller;
  readonly url: string;
  readonly origin: string | undefined;
  /** The compact JWS of a POST. */
  readonly jws: string;
}

/** The session as the route left it, and the fields that the route adds to the answer. */
export interface RouteResult {
  readonly state: SessionState;
  readonly fields?: object;
}

/** One route under the endpoint. */
export interface Route {
  readonly method: "GET" | "POST";
  readonly maxBytes: number;
  handle(call: RouteCall): Promise<RouteResult>;
}

interface Dependencies {
  monitor: SessionMonitor;
  profileSync: ProfileSync;
  guards: Guards;
  userData: UserData;
  verifyMessage: VerifyMessage;
  freshForMs: number;
  learning: boolean;
}

/** The name of the route whose answer is the endorsement frame. */
export const ENDORSE_ROUTE = "endorse";

const defineGet = (handle: Route["handle"]): Route => ({ method: "GET", maxBytes: 0, handle });
const definePost = (handle: Route["handle"], maxBytes = MESSAGE_BYTES): Route => ({
  method: "POST",
  maxBytes,
  handle,
});

/** Creates the routes, by the last segment of their path. */
export function createRoutes(dependencies: Dependencies): ReadonlyMap<string, Route> {
  const { monitor, profileSync, guards, userData, verifyMessage, freshForMs, learning } = dependencies;
  const verifyBody = <K extends Kind>(kind: K, { caller, jws, origin }: RouteCall) =>
    verifyMessage(kind, jws, caller.now, origin);

  async function getSession({ caller, url }: RouteCall): Promise<RouteResult> {
    const query = getQuery(url);
    const keyId = query.get("key");
    const state = await monitor.getState(caller);
    const bound =
      keyId && (await profileSync.isUpToDate(caller, state.session, keyId, query.get("profile") || null));
    return { state, fields: bound ? { bound } : undefined };
  }

  async function postBind(call: RouteCall): Promise<RouteResult> {
    const { caller } = call;
    const message = await verifyBody("bind", call);
    const jws = message.claims.endorsement;
    const endorsement = jws ? await verifyMessage("endorsement", jws, caller.now) : undefined;
    return profileSync.bind(caller, { message, endorsement });
  }

  async function postDecision(call: RouteCall): Promise<RouteResult> {
    return { state: await monitor.decide(call.caller, await verifyBody("decision", call)) };
  }

  async function postCheck({ caller, url, jws }: RouteCall): Promise<RouteResult> {
    const windowMs = getQuery(url).get("recognizedWithin");
    if (windowMs !== null && !/^\d{1,15}$/.test(windowMs)) {
      throw new Refusal("malformed", "The query has no valid `recognizedWithin`.");
    }
    const fields = await guards.checkInAdvance(caller, jws, windowMs === null ? undefined : Number(windowMs));
    return { state: await monitor.getState(caller), fields };
  }

  async function postProfile(call: RouteCall): Promise<RouteResult> {
    if (!learning) throw new Refusal("learning_off");
    return profileSync.upload(call.caller, await verifyBody("profile", call));
  }

  async function postAnswer(call: RouteCall): Promise<RouteResult> {
    return { state: await monitor.answer(call.caller, await verifyBody("answer", call)) };
  }

  async function postExport(call: RouteCall): Promise<RouteResult> {
    const state = await requireAuthentication("export", call);
    return { state, fields: { export: await userData.export(call.caller) } };
  }

  async function postDelete(call: RouteCall): Promise<RouteResult> {
    const { caller } = call;
    await requireAuthentication("delete", call);
    await userData.delete(caller, caller.sessionTag);
    const cleared = {
      status: "unknown",
      reason: "deleted",
      decidedAt: null,
      hashes: [null],
      telemetry: {},
    } as const;
    return {
      state: await monitor.update(caller, ({ session, account }) => ({
        ...session,
        ...cleared,
        deletion: account.deletion,
      })),
    };
  }

  /** No verdict, not even `owner`, replaces an authentication here: verdicts depend on the profile. */
  async function requireAuthentication(kind: "export" | "delete", call: RouteCall): Promise<SessionState> {
    const message = await verifyBody(kind, call);
    return monitor.update(call.caller, (state) => {
      const session = acceptUnlessLatched(state, call.caller, message);
      if (!isFresh(session, call.caller, freshForMs)) throw new Refusal("needs_authentication");
      return session;
    });
  }

  return new Map([
    ["session", defineGet(getSession)],
    [ENDORSE_ROUTE, defineGet(async ({ caller }) => ({ state: await monitor.getState(caller) }))],
    ["bind", definePost(postBind)],
    ["decision", definePost(postDecision)],
    ["check", definePost(postCheck)],
    ["profile", definePost(postProfile, UPLOAD_BYTES)],
    ["answer", definePost(postAnswer)],
    ["export", definePost(postExport)],
    ["delete", definePost(postDelete)],
  ]);
}

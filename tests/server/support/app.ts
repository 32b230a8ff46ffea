import {
  createStillYou,
  type Identity,
  type Options,
  type StillYouEvent,
} from "../../../js/src/server/index.ts";
import { memoryStore, testClock } from "../../../js/src/testing.ts";
import { createProfile, type Device, ORIGIN, Page } from "./page.ts";

/** The secret that `createApp` uses unless told otherwise. */
export const SECRET = "a secret for tests, of 32 or more characters";

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const DAY_MS = 24 * 60 * MINUTE_MS;

/** The backend inside a minimal app whose cookie is the session's id, on a clock that stands still. */
export function createApp(options: Partial<Options> = {}) {
  const clock = testClock(new Date("2026-01-05T09:00:00Z"));
  const store = options.store ?? memoryStore();
  const identities = new Map<string, Identity>();
  const events: StillYouEvent[] = [];
  const settings: Options = {
    secret: SECRET,
    origin: ORIGIN,
    identify: (request) => identities.get(request.headers.get("cookie") ?? ""),
    onEvent: (event) => events.push(event),
    store,
    clock,
    ...options,
  };

  const app = {
    stillYou: createStillYou(settings),
    clock,
    store,
    events,

    /** Replaces the server by one with other options, on the same store. */
    restart(changes: Partial<Options>) {
      app.stillYou = createStillYou({ ...settings, ...changes });
    },

    getEvents: (type: StillYouEvent["type"]) => events.filter((event) => event.type === type),

    /** A new session: just authenticated, unless `authenticatedAt` says otherwise. */
    signIn(userId: Identity["userId"] = "alice", authenticatedAt: Date | null = clock.date()) {
      const identity: Identity = {
        userId,
        sessionId: `session-${identities.size}`,
        authenticatedAt,
      };
      identities.set(identity.sessionId, identity);
      const request = (path: string, init: RequestInit = {}) =>
        new Request(ORIGIN + path, { ...init, headers: { cookie: identity.sessionId, ...init.headers } });
      const send = (route: string, init?: RequestInit) =>
        app.stillYou.handle(request(`/stillyou/${route}`, init));
      const createTransferRequest = (proof?: string) =>
        request("/transfer", {
          method: "POST",
          headers: proof === undefined ? {} : { "StillYou-Proof": proof },
        });
      return {
        identity,
        request,
        send,
        page: new Page(send),
        check: (proof?: unknown) => app.stillYou.check({ identity, proof }),
        requireOwner: (proof?: string) => app.stillYou.requireOwner(createTransferRequest(proof)),
        rejectIntruder: (proof?: string) => app.stillYou.rejectIntruder(createTransferRequest(proof)),
        authenticate() {
          clock.advance(1);
          identity.authenticatedAt = clock.date();
        },
      };
    },

    /** A new session in the browser that holds `device`. */
    signInOn(device: Device, authenticatedAt: Date | null) {
      const session = app.signIn("alice", authenticatedAt);
      return { ...session, page: new Page(session.send, device) };
    },

    /** A session with a bound key and a stored profile, past its fresh period. */
    async signInEnrolled(userId = "alice") {
      const session = app.signIn(userId);
      await session.page.bind();
      await session.page.upload(createProfile(`the profile of ${userId}`));
      clock.advance(6 * MINUTE_MS);
      await session.page.getSession();
      return session;
    },

    /** Every record of everybody who has ever bound a key, exactly as stored. */
    async dumpRecords() {
      const users = await store.users("consent", "", 1000);
      return (await Promise.all(users.map((user) => store.list(user)))).flat();
    },
  };
  return app;
}

/** What `createApp` gives. */
export type App = ReturnType<typeof createApp>;
/** One session of it, with its page and its guards. */
export type SignedIn = ReturnType<App["signIn"]>;

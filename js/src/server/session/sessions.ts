import { setImmediate } from "node:timers/promises";
import type { Emit, EventSubject } from "../signals/events.ts";
import type { Records } from "../store/records.ts";
import type { WriteOptions } from "../store/store.ts";
import type { Caller, UserRef } from "./identity.ts";
import {
  advanceEpoch,
  EMPTY_SESSION,
  getSessionExpiry,
  type Session,
  type SessionV1,
  upgradeSession,
} from "./session.ts";

/** A session as it was stored, and as an update left it. */
export interface Transition {
  readonly before: Session;
  readonly after: Session;
}

type StoredSession = Session | SessionV1;

const NAME_PREFIX = "session:";

/** Sessions in the store. Every change of status that is written here becomes an event. */
export class Sessions {
  readonly #records: Records;
  readonly #emit: Emit;

  constructor(records: Records, emit: Emit) {
    this.#records = records;
    this.#emit = emit;
  }

  /** The caller's session as stored, whose epoch may be outdated. */
  async get({ userTag, sessionTag }: Caller): Promise<Session | undefined> {
    const stored = await this.#records.get<StoredSession>(userTag, NAME_PREFIX + sessionTag);
    return stored && upgradeSession(stored.value);
  }

  /** All of a user's sessions, by tag. */
  async list(userTag: string): Promise<Map<string, Session>> {
    const records = await this.#records.list<StoredSession>(userTag, NAME_PREFIX);
    return new Map(
      records.entries().map(([name, value]) => [name.slice(NAME_PREFIX.length), upgradeSession(value)]),
    );
  }

  /** Applies `change` atomically to the caller's session in its current epoch. */
  async update(
    caller: Caller,
    change: (session: Session) => Session,
    options?: WriteOptions,
  ): Promise<Transition> {
    let advanced = EMPTY_SESSION;
    const applyChange = (session: Session) => {
      advanced = advanceEpoch(session, caller);
      return change(advanced);
    };
    const transition = await this.#write(caller, caller.now, applyChange, options);
    this.#emitChange(caller, transition.before, advanced);
    this.#emitChange(caller, advanced, transition.after);
    return transition;
  }

  /** Applies `change` to each of a user's sessions. */
  async updateAll(user: UserRef, now: number, change: (session: Session, sessionTag: string) => Session) {
    for (const sessionTag of (await this.list(user.userTag)).keys()) {
      await this.updateByTag({ ...user, sessionTag }, now, (session) => change(session, sessionTag));
      await setImmediate();
    }
  }

  /** Applies `change` to a session other than the caller's, in its stored epoch. */
  async updateByTag(
    subject: UserRef & { sessionTag: string },
    now: number,
    change: (session: Session) => Session,
  ) {
    const { before, after } = await this.#write(subject, now, change);
    this.#emitChange(subject, before, after);
  }

  async #write(
    { userTag, sessionTag }: Pick<Caller, "userTag" | "sessionTag">,
    now: number,
    change: (session: Session) => Session,
    options?: WriteOptions,
  ): Promise<Transition> {
    let before = EMPTY_SESSION;
    let after = EMPTY_SESSION;
    await this.#records.update<StoredSession>(
      userTag,
      NAME_PREFIX + sessionTag,
      (stored) => {
        before = stored ? upgradeSession(stored.value) : EMPTY_SESSION;
        after = change(before);
        return after === before ? stored : { value: after, expiresAt: getSessionExpiry(after, now) };
      },
      options,
    );
    return { before, after };
  }

  #emitChange(subject: EventSubject, from: Session, to: Session): void {
    const isRepeatedAlarm =
      subject.observe && to.receipts !== from.receipts && to.receipts.at(-1)?.[0] === "alarm";
    if (to.status === from.status && !isRepeatedAlarm) return;
    this.#emit(subject, { type: "status", status: to.status, previous: from.status, reason: to.reason });
  }
}

import QuickLRU from "quick-lru";
import type { Decision, Message } from "../crypto/message.ts";
import { Refusal } from "../refusal.ts";
import type { WriteOptions } from "../store/store.ts";
import { type Account, type Accounts, addDevice, addLatch, findDevice, removeLatches } from "./account.ts";
import { type BindRequest, bindKey } from "./binding.ts";
import type { Caller } from "./identity.ts";
import { isEndedBy, isLatched, type SessionState } from "./latch.ts";
import { acceptAnswer, acceptDecision } from "./messages.ts";
import {
  advanceEpoch,
  EMPTY_SESSION,
  lapseStatus,
  markSuperseded,
  revokeSession,
  type Session,
} from "./session.ts";
import type { Sessions, Transition } from "./sessions.ts";

/** What a `bind` changed. */
export interface BindChange {
  /** Whether the session had no key before. */
  readonly isFirstKey: boolean;
  /** The key's origin, if it was not a known device before. */
  readonly newDeviceOrigin: string | undefined;
}

/** What the monitor reports to history. The writes of an async method are durable once it resolves. */
export interface SessionListener {
  onBind(caller: Caller, change: BindChange): Promise<void>;
  onDecision(caller: Caller, transition: Transition, decision: Decision): void;
  onAlarm(caller: Caller, session: Session, decision?: Decision): Promise<void>;
  /** The caller's authentication has ended the latches of `sessionTags`. */
  onLatchesEnded(caller: Caller, session: Session, sessionTags: string[]): Promise<void>;
  onAnswer(caller: Caller, session: Session): Promise<void>;
}

type Change = (state: SessionState) => Session;

/** Applies the rules that span a session's record and its user's account. */
export class SessionMonitor {
  readonly #sessions: Sessions;
  readonly #accounts: Accounts;
  readonly #listener: SessionListener;
  /** The last state of each session that this process saw latched, for use during an outage. */
  readonly #latchedStates = new QuickLRU<string, SessionState>({ maxSize: 16_384 });

  constructor(sessions: Sessions, accounts: Accounts, listener: SessionListener) {
    this.#sessions = sessions;
    this.#accounts = accounts;
    this.#listener = listener;
  }

  /** The caller's state in the current epoch. Writes nothing. */
  async getState(caller: Caller): Promise<SessionState> {
    return (await this.#read(caller)).state;
  }

  /** Like `getState`, but stores what has changed since the last request: a new epoch, a lapse or a new session. */
  async refreshState(caller: Caller): Promise<SessionState> {
    const { stored, state } = await this.#read(caller);
    const { session, account } = state;
    // Only a user with a device can get a latch, so nothing is stored about anybody else.
    const isOutdated = stored ? lapseStatus(session, caller.now) !== stored : account.devices.length > 0;
    if (!isOutdated) return this.#endLatches(caller, state);
    const lapse: Change = (current) => lapseStatus(current.session, caller.now);
    return this.#endLatches(caller, (await this.#write(caller, account, lapse, { durable: false })).state);
  }

  /** Whether the last state that this process saw is latched, with no authentication since. It reads no store. */
  isKnownLatched(caller: Caller): boolean {
    const state = this.#latchedStates.get(caller.sessionTag);
    return state !== undefined && isLatched({ ...state, session: advanceEpoch(state.session, caller) });
  }

  /** Applies `change` to the caller's session atomically. */
  async update(caller: Caller, change: Change, options?: WriteOptions): Promise<SessionState> {
    return (await this.#write(caller, await this.#accounts.get(caller.userTag), change, options)).state;
  }

  /** Binds a key to the session, and makes it a known device. */
  async bind(caller: Caller, request: BindRequest): Promise<SessionState> {
    const { keyId, claims } = request.message;
    const previous = await this.#accounts.get(caller.userTag);
    const { before, state } = await this.#write(caller, previous, (current) =>
      bindKey(current, caller, request),
    );
    const authenticatedAt = state.session.keys.find(({ id }) => id === keyId)?.authenticatedAt ?? 0;
    const device = { id: keyId, origin: claims.origin, authenticatedAt };
    let account = await this.#accounts.update(caller.userTag, (current) =>
      current.revokedAt === previous.revokedAt ? addDevice(current, device, caller.now) : current,
    );
    if (account.revokedAt !== previous.revokedAt) {
      // A concurrent revocation may have listed the user's sessions before this one was written.
      await this.#sessions.update(caller, revokeSession);
      throw new Refusal("needs_authentication");
    }
    // Version 0.1.0 latched only the session, so its key is latched as it becomes known.
    if (before.keys.some(({ origin }) => origin === null))
      account = await this.#latchKeys(caller, { ...state, account });
    const isNewDevice = !findDevice(previous, keyId) && findDevice(account, keyId) !== undefined;
    await this.#listener.onBind(caller, {
      isFirstKey: before.keys.length === 0,
      newDeviceOrigin: isNewDevice ? claims.origin : undefined,
    });
    return this.#endLatches(caller, { ...state, account });
  }

  /** Accepts a decision or a proof. An alarm latches the session's keys too. */
  async decide(caller: Caller, decision: Decision): Promise<SessionState> {
    const isAlarm = decision.claims.verdict === "intruder";
    // A routine decision passes no guard, so it needs neither durability nor the latest account.
    const isRoutine = !isAlarm && decision.kind === "decision";
    const { before, state } = await this.#write(
      caller,
      await (isRoutine ? this.#accounts.getCached(caller.userTag) : this.#accounts.get(caller.userTag)),
      (current) => acceptDecision(current, caller, decision),
      { durable: !isRoutine },
    );
    const { session } = state;
    this.#listener.onDecision(caller, { before, after: session }, decision);
    // An outdated deletion tag in the answer would make the page erase its storage.
    if (isRoutine && session.deletion !== state.account.deletion) return this.getState(caller);
    if (!isAlarm) return state;

    // If either write fails, the page sends the alarm again, and that completes them.
    const account = await this.#latchKeys(caller, state);
    await this.#listener.onAlarm(caller, session, decision);
    return { ...state, account };
  }

  /** Accepts the answer to "was that you?". */
  async answer(caller: Caller, message: Message<"answer">): Promise<SessionState> {
    const state = await this.update(caller, (current) => acceptAnswer(current, caller, message));
    await this.#listener.onAnswer(caller, state.session);
    return state;
  }

  async #read(caller: Caller): Promise<{ stored: Session | undefined; state: SessionState }> {
    const [stored, account] = await Promise.all([
      this.#sessions.get(caller),
      this.#accounts.get(caller.userTag),
    ]);
    const session = advanceEpoch(stored ?? EMPTY_SESSION, caller);
    return { stored, state: this.#cacheLatch({ sessionTag: caller.sessionTag, session, account }) };
  }

  async #write(caller: Caller, account: Account, change: Change, options?: WriteOptions) {
    const { sessionTag } = caller;
    const applyChange = (stored: Session) => {
      const isNew = stored.initialLatchCount === undefined;
      const session = isNew ? { ...stored, initialLatchCount: account.latchCount } : stored;
      return change({ sessionTag, session, account });
    };
    const { before, after } = await this.#sessions.update(caller, applyChange, options);
    const state = this.#cacheLatch({ sessionTag, session: after, account });
    if (before.alarm === "latched" && after.epoch !== before.epoch) {
      await this.#listener.onLatchesEnded(caller, after, [sessionTag]);
    }
    return { before, state };
  }

  /** Extends the session's latch, if it has one, to its keys. */
  async #latchKeys(caller: Caller, { sessionTag, session, account }: SessionState): Promise<Account> {
    if (session.alarm !== "latched") return account;
    const latch = {
      keyIds: session.keys.map(({ id }) => id),
      sessionTag,
      epoch: session.epoch,
      at: caller.now,
    };
    return this.#accounts.update(caller.userTag, (current) => addLatch(current, latch));
  }

  /** Removes the key latches that the session's authentication has ended. */
  async #endLatches(caller: Caller, state: SessionState): Promise<SessionState> {
    const ended = state.account.latches.filter((latch) => isEndedBy(latch, state));
    if (ended.length === 0) return state;
    const sessionTags = ended.map(({ sessionTag }) => sessionTag);
    await this.#listener.onLatchesEnded(caller, state.session, sessionTags);
    for (const sessionTag of sessionTags.filter((tag) => tag !== caller.sessionTag)) {
      await this.#sessions.updateByTag({ ...caller, sessionTag }, caller.now, markSuperseded);
    }
    const account = await this.#accounts.update(caller.userTag, (current) =>
      removeLatches(current, (latch) => isEndedBy(latch, state)),
    );
    return { ...state, account };
  }

  #cacheLatch(state: SessionState): SessionState {
    if (isLatched(state)) this.#latchedStates.set(state.sessionTag, state);
    else this.#latchedStates.delete(state.sessionTag);
    return state;
  }
}

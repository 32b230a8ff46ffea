import type { Enforcement } from "../guard/enforcement.ts";
import type { History } from "../history/index.ts";
import type { Consents } from "../profile/consents.ts";
import type { Profiles } from "../profile/profiles.ts";
import {
  type Account,
  type Accounts,
  getDeviceExpiry,
  markDeleted,
  removeLatches,
  revokeDevices,
} from "../session/account.ts";
import type { UserRef } from "../session/identity.ts";
import { isLatched, isUserLocked } from "../session/latch.ts";
import { ALARM, lapseStatus, revokeSession, type Session, unlockSession } from "../session/session.ts";
import type { Sessions } from "../session/sessions.ts";
import { formatTime, type GetTime } from "../time.ts";
import type { Device, Page, PageQuery, SessionSummary, UserDetail, UserExport } from "./types.ts";

interface Dependencies {
  accounts: Accounts;
  sessions: Sessions;
  profiles: Profiles;
  consents: Consents;
  enforcement: Enforcement;
  history: Pick<History, "tables" | "users" | "alarms" | "timeline" | "alarmRecorder">;
  /** Erases removed rows from the store's logs. It reports its own failure. */
  purge(): Promise<void>;
  getTime: GetTime;
}

const MAX_LISTED_SESSIONS = 20;

/** Operations on everything that is stored about one user. */
export class UserData {
  readonly #dependencies: Dependencies;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** The user as the console shows them, or null if nothing is stored. */
  async describe({ userId, userTag }: UserRef): Promise<UserDetail | null> {
    const { profiles, enforcement, history } = this.#dependencies;
    const [{ devices, sessions, locked }, profile, summary] = await Promise.all([
      this.#readSessions(userTag),
      profiles.readMetadata(userTag),
      history.users.get(userTag),
      enforcement.refresh(),
    ]);
    if (!summary && !profile && !locked && devices.length + sessions.length === 0) return null;
    return {
      userId,
      summary,
      locked,
      enforced: enforcement.isEnforced(userTag),
      profile: profile
        ? {
            createdAt: formatTime(profile.createdAt),
            updatedAt: formatTime(profile.updatedAt),
            expiresAt: formatTime(profile.expiresAt),
            sizeBytes: profile.sizeBytes,
          }
        : null,
      devices,
      sessions: sessions.slice(0, MAX_LISTED_SESSIONS),
    };
  }

  async export({ userId, userTag }: UserRef): Promise<UserExport> {
    const { consents, profiles } = this.#dependencies;
    const { devices, sessions } = await this.#readSessions(userTag);
    const profile = await profiles.read(userTag);
    return {
      userId,
      consents: await consents.list(userTag),
      profile: profile
        ? {
            data: profile.data,
            hash: profile.hash,
            updatedAt: formatTime(profile.updatedAt),
            expiresAt: formatTime(profile.expiresAt),
          }
        : null,
      sessions,
      devices,
      history: await this.#exportHistory(userTag),
    };
  }

  /** Ends every latch of the user's sessions and keys. */
  async unlock(user: UserRef): Promise<void> {
    const { accounts, sessions, history, getTime } = this.#dependencies;
    await accounts.update(user.userTag, (account) => removeLatches(account, () => true));
    await sessions.updateAll(user, getTime(), unlockSession);
    await history.alarmRecorder.recordUnlock(user.userTag, getTime());
  }

  /** Whether `keyId` is one of the user's known devices. */
  async hasDevice({ userTag }: UserRef, keyId: string): Promise<boolean> {
    return (await this.#dependencies.accounts.get(userTag)).devices.some(({ id }) => id === keyId);
  }

  /** Revokes the key `keyId`, or all keys, and the sessions that have bound them. Latches stay. */
  revokeKeys(user: UserRef, keyId?: string): Promise<void> {
    return this.#revoke(
      user,
      (account, now) => revokeDevices(account, now, keyId),
      ({ keys }) => keyId === undefined || keys.some(({ id }) => id === keyId),
    );
  }

  /** Removes the profile. The keys go first, so that no page can upload it again. */
  async reset(user: UserRef): Promise<void> {
    const { profiles, history, purge } = this.#dependencies;
    await this.revokeKeys(user);
    await profiles.remove(user.userTag);
    await history.users.clearEnrollment(user.userTag);
    await purge();
  }

  /** Removes all but the latches and the deletion tag. The session `retainedSessionTag` keeps its key. */
  async delete(user: UserRef, retainedSessionTag?: string): Promise<void> {
    await this.#revoke(
      user,
      (account, now) => markDeleted(revokeDevices(account, now)),
      (_, sessionTag) => sessionTag !== retainedSessionTag,
    );
    await this.erase(user.userTag);
  }

  /** Removes the profile, the record of consent and the history. */
  async erase(userTag: string): Promise<void> {
    const { profiles, consents, history, purge } = this.#dependencies;
    await profiles.remove(userTag);
    await consents.remove(userTag);
    await history.tables.removeUser(userTag);
    await purge();
  }

  /** The account changes first: a concurrent `bind` checks it last, so one of the two sees the other. */
  async #revoke(
    user: UserRef,
    changeAccount: (account: Account, now: number) => Account,
    shouldRevoke: (session: Session, sessionTag: string) => boolean,
  ): Promise<void> {
    const { accounts, sessions, getTime } = this.#dependencies;
    const now = getTime();
    await accounts.update(user.userTag, (account) => changeAccount(account, now));
    await sessions.updateAll(user, now, (session, sessionTag) =>
      shouldRevoke(session, sessionTag) ? revokeSession(session) : session,
    );
  }

  async #readSessions(
    userTag: string,
  ): Promise<{ devices: Device[]; sessions: SessionSummary[]; locked: boolean }> {
    const { accounts, sessions, getTime } = this.#dependencies;
    const [account, sessionsByTag] = await Promise.all([accounts.get(userTag), sessions.list(userTag)]);
    const getActivityTime = ({ decidedAt, epoch }: Session) => decidedAt ?? epoch ?? 0;
    const states = [...sessionsByTag]
      .map(([sessionTag, session]) => ({ sessionTag, session: lapseStatus(session, getTime()), account }))
      .sort((first, second) => getActivityTime(second.session) - getActivityTime(first.session));
    return {
      locked: isUserLocked(account, sessionsByTag.values()),
      devices: account.devices.toReversed().map((device) => ({
        id: device.id,
        origin: device.origin,
        firstSeenAt: formatTime(device.firstSeenAt),
        authenticatedAt: formatTime(device.authenticatedAt),
        expiresAt: formatTime(getDeviceExpiry(device)),
        locked: account.latches.some(({ keyIds }) => keyIds.includes(device.id)),
      })),
      sessions: states.map((state) => {
        const { status, reason } = isLatched(state) ? ALARM : state.session;
        const { epoch, decidedAt, keys } = state.session;
        const times = { authenticatedAt: formatTime(epoch), decidedAt: formatTime(decidedAt) };
        return { sessionTag: state.sessionTag, status, reason, ...times, key: keys[0]?.id ?? null };
      }),
    };
  }

  async #exportHistory(userTag: string): Promise<UserExport["history"]> {
    const { tables, users, alarms, timeline } = this.#dependencies.history;
    if (!tables.isEnabled) return { summary: null, alarms: [], timeline: [] };
    return {
      summary: await users.get(userTag),
      alarms: await readAllPages((query) => alarms.list({ user_tag: userTag }, query)),
      timeline: await readAllPages((query) => timeline.list(userTag, query)),
    };
  }
}

async function readAllPages<Item>(readPage: (query: PageQuery) => Promise<Page<Item>>): Promise<Item[]> {
  const items: Item[] = [];
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const page = await readPage({ cursor, limit: 500 });
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  return items;
}

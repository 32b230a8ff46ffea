import type { Decision } from "../crypto/message.ts";
import { DAY_MS, SECOND_MS } from "../limits.ts";
import type { Profiles } from "../profile/profiles.ts";
import { type Caller, createEpochTag } from "../session/identity.ts";
import type { Session } from "../session/session.ts";
import type { Metrics } from "../signals/metrics.ts";
import type { Webhooks } from "../signals/webhooks.ts";
import { deriveRowId } from "../store/row-id.ts";
import type { AlarmEnd, AlarmLog } from "./alarms.ts";
import type { Counters } from "./counters.ts";
import { explainAnswer, explainCause, explainEnd } from "./explanation.ts";
import type { HistoryTables } from "./tables.ts";
import type { Timeline, TimelineSubject } from "./timeline.ts";
import type { UserDirectory } from "./users.ts";

interface Dependencies {
  tables: HistoryTables;
  alarms: AlarmLog;
  users: UserDirectory;
  timeline: Timeline;
  counters: Counters;
  profiles: Profiles;
  metrics: Metrics;
  webhooks: Webhooks;
}

/** Observed alarms have no rate limit, so those of one session within this interval are recorded as one. */
const OBSERVED_ALARM_INTERVAL_MS = 5 * SECOND_MS;

/** Writes the life cycle of each alarm to history and to the webhooks' outbox. Every method can be repeated. */
export class AlarmRecorder {
  readonly #dependencies: Dependencies;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** Records the alarm that `session` holds. */
  async recordAlarm(caller: Caller, session: Session, decision?: Decision): Promise<void> {
    const { tables, alarms, users, timeline, counters, profiles, metrics, webhooks } = this.#dependencies;
    const { userTag, sessionTag } = caller;
    const observed = session.alarm === "observed";
    const at = session.decidedAt ?? caller.now;
    if (!tables.isEnabled) {
      // A repeated alarm has the time of the first one.
      if (at === caller.now) metrics.countAlarm(observed);
      return;
    }
    const id = deriveRowId(
      observed ? at - (at % OBSERVED_ALARM_INTERVAL_MS) : at,
      sessionTag,
      session.epoch ?? "",
    );
    const createdAt = (await profiles.readMetadata(userTag))?.createdAt;
    await users.upsert(caller);
    const isNew = await alarms.insert({
      id,
      user_tag: userTag,
      session_tag: sessionTag,
      device_id: decision?.keyId,
      at,
      state: observed ? "observed" : "locked",
      modality: decision?.claims.modality,
      rise_seconds: decision?.claims.riseSeconds,
      profile_age_days: createdAt === undefined ? null : Math.max(0, at - createdAt) / DAY_MS,
    });
    if (isNew) {
      counters.add("alarms", at);
      if (observed) counters.add("observedAlarms", at);
      metrics.countAlarm(observed);
    }
    for (const alarm of (await alarms.list({ id })).items) {
      await webhooks.enqueue("alarm.raised", userTag, alarm);
      if (isNew) await timeline.add(caller, "alarm", explainCause(alarm));
    }
  }

  /** Records that the caller's authentication ended the latches of `sessionTags`. */
  recordAuthentication(caller: Caller, { epoch }: Session, sessionTags: string[]): Promise<void> {
    const ended_epoch = createEpochTag(caller.sessionTag, epoch ?? 0);
    return this.#recordEnd(
      caller,
      { ended_at: caller.now, ended_by: "authentication", ended_epoch },
      sessionTags,
    );
  }

  /** Records that an operator ended all of a user's latches. */
  recordUnlock(userTag: string, now: number): Promise<void> {
    return this.#recordEnd({ userTag, now }, { ended_at: now, ended_by: "operator", ended_epoch: null });
  }

  /** Records the session's answer to "was that you?" beside the alarms that its epoch ended. */
  async recordAnswer(caller: Caller, { epoch, wasMe }: Session): Promise<void> {
    const { tables, alarms, timeline, webhooks } = this.#dependencies;
    if (!tables.isEnabled || epoch === null || wasMe === undefined) return;
    const filter = { user_tag: caller.userTag, ended_epoch: createEpochTag(caller.sessionTag, epoch) };
    for (const alarm of (await alarms.list(filter)).items) {
      const isNew = alarm.wasMe === null;
      const answered = isNew ? await alarms.annotate(alarm.id, { was_me: wasMe ? 1 : 0 }) : alarm;
      if (answered) await webhooks.enqueue("alarm.answered", caller.userTag, answered);
      if (isNew) await timeline.add(caller, "alarm-answered", explainAnswer(wasMe));
    }
  }

  async #recordEnd(subject: TimelineSubject, end: AlarmEnd, sessionTags?: string[]): Promise<void> {
    const { alarms, timeline, webhooks } = this.#dependencies;
    for (const alarm of await alarms.end(subject.userTag, end, sessionTags)) {
      await webhooks.enqueue("alarm.ended", subject.userTag, alarm);
      const description = explainEnd(alarm.endedBy ?? "operator");
      await timeline.add({ ...subject, sessionTag: alarm.sessionTag }, "alarm-ended", description);
    }
  }
}

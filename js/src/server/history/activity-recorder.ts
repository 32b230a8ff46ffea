import QuickLRU from "quick-lru";
import type { BackgroundTasks } from "../background.ts";
import type { Decision } from "../crypto/message.ts";
import type { GuardOutcome } from "../guard/guards.ts";
import { HOUR_MS, MINUTE_MS } from "../limits.ts";
import { REFUSAL_CODES } from "../refusal.ts";
import type { Caller } from "../session/identity.ts";
import type { BindChange } from "../session/monitor.ts";
import { isSilent, type Telemetry } from "../session/session.ts";
import type { Transition } from "../session/sessions.ts";
import type { Guard } from "../signals/events.ts";
import type { Metrics } from "../signals/metrics.ts";
import type { Counters } from "./counters.ts";
import type { Timeline } from "./timeline.ts";
import type { UserDirectory } from "./users.ts";

interface Dependencies {
  users: UserDirectory;
  timeline: Timeline;
  counters: Counters;
  metrics: Metrics;
  tasks: BackgroundTasks;
}

/** A page can claim any reason. Any but these is counted as `other`, which bounds the number of counters. */
const KNOWN_REASONS: ReadonlySet<string> = new Set([
  ...REFUSAL_CODES,
  ...["fresh-authentication", "recently-recognized", "high-suspicion", "no-proof", "silence", "alarm"],
  ...["needs-authentication", "signed-out", "store-failure", "authenticated", "unlocked"],
  ...["learning", "owner", "unknown", "recognized", "idle", "too-little-evidence", "candidate"],
  ...["unsupported-input", "automated-input", "storage-unavailable", "backend-unreachable"],
  ...["profile-unreadable", "engine-failed", "stopped"],
]);
/** Bounds the effect of one page's claim on the configured rate of the overview. */
const MAX_FALSE_ALARMS_PER_HOUR = 60;

/** Writes bindings, decisions and guards' results to history and to the metrics. */
export class ActivityRecorder {
  readonly #dependencies: Dependencies;
  /** When each session last added a challenge to the timeline, which takes one a minute. */
  readonly #challengedAt = new QuickLRU<string, number>({ maxSize: 16_384 });

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  async recordBind(caller: Caller, { isFirstKey, newDeviceOrigin }: BindChange): Promise<void> {
    const { users, timeline, counters } = this.#dependencies;
    await users.upsert(caller);
    if (newDeviceOrigin)
      await timeline.add(caller, "device-added", `A new device bound its key on ${newDeviceOrigin}.`);
    if (!isFirstKey) return;
    counters.add("monitoredSessions", caller.now);
    const cause = caller.authenticatedAt === null ? "on a known device, with no" : "after an";
    await timeline.add(caller, "session-monitored", `Monitoring of a session began ${cause} authentication.`);
  }

  recordDecision(caller: Caller, { before, after }: Transition, { claims }: Decision): void {
    const { counters, metrics, tasks } = this.#dependencies;
    const { now } = caller;
    // An active page decides at least every 10 s, so the gaps short of silence add up to the active time.
    const activeMs = isSilent(before, now)
      ? 0
      : Math.max(0, (after.decidedAt ?? 0) - (before.decidedAt ?? 0));
    metrics.countDecision(claims.verdict, activeMs);
    if (activeMs > 0) {
      const hours = activeMs / HOUR_MS;
      counters.add("activeHours", now, hours);
      const rate = Math.min(claims.falseAlarmsPerHour ?? 0, MAX_FALSE_ALARMS_PER_HOUR);
      if (rate > 0) counters.add("expectedFalseAlarms", now, hours * rate);
      if (rate > 0) counters.add("configuredHours", now, hours);
    }
    const [previous, current] = [before.telemetry ?? {}, after.telemetry ?? {}];
    if (!isSameTelemetry(previous, current)) tasks.add(this.#recordTelemetry(caller, previous, current));
  }

  recordCheck(caller: Caller | null, guard: Guard, outcome: GuardOutcome, claimedReason: string): void {
    const { counters, metrics, tasks } = this.#dependencies;
    const reason = KNOWN_REASONS.has(claimedReason) ? claimedReason : "other";
    metrics.countCheck(guard, outcome, reason);
    if (!caller || reason === "store-failure") return;
    if (outcome !== "passed") tasks.add(this.#recordChallenge(caller, guard, outcome, reason));
    if (guard !== "requireOwner") return;
    counters.add("sensitiveRequests", caller.now);
    if (outcome === "passed") {
      counters.add(
        reason === "fresh-authentication" ? "passedByAuthentication" : "passedByRecognition",
        caller.now,
      );
    } else {
      counters.add(outcome === "refused" ? "challenged" : "observedChallenges", caller.now);
      counters.add(`reason:${reason}`, caller.now);
    }
  }

  async #recordChallenge(caller: Caller, guard: Guard, outcome: GuardOutcome, reason: string): Promise<void> {
    const { users, timeline } = this.#dependencies;
    if (caller.now - (this.#challengedAt.get(caller.sessionTag) ?? -Infinity) < MINUTE_MS) return;
    this.#challengedAt.set(caller.sessionTag, caller.now);
    // A user who has not consented, or whose data was deleted, has no history.
    if (!(await users.has(caller.userTag))) return;
    const verb = outcome === "refused" ? "refused" : "would have refused";
    await timeline.add(caller, "challenge", `${guard} ${verb} a request, with the reason "${reason}".`);
  }

  async #recordTelemetry(caller: Caller, previous: Telemetry, current: Telemetry): Promise<void> {
    const { users, timeline, counters } = this.#dependencies;
    await users.setProgress(caller, current);
    if (current.enrolled && !previous.enrolled && (await users.markEnrolled(caller))) {
      counters.add("enrollments", caller.now);
      await timeline.add(caller, "enrolled", "Enrollment is complete.");
    }
    if (current.automated && !previous.automated) {
      counters.add("automatedSessions", caller.now);
      await timeline.add(caller, "automated-input", "The session had input that no hand made.");
    }
  }
}

function isSameTelemetry(first: Telemetry, second: Telemetry): boolean {
  return (
    first.keysProgress === second.keysProgress &&
    first.mouseProgress === second.mouseProgress &&
    first.enrolled === second.enrolled &&
    first.automated === second.automated
  );
}

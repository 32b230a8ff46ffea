/** The data of the admin API, which the Node.js methods and the console share. Times are in ISO 8601. */

/** The app's id for a user. */
export type UserId = string | number | bigint;

/** Selects one page of a list. */
export interface PageQuery {
  /** The `nextCursor` of the previous page. */
  cursor?: string;
  /** From 1 to 200. The default is 50. */
  limit?: number;
}

/** One page of a list. */
export interface Page<Item> {
  items: Item[];
  /** Null on the last page. */
  nextCursor: string | null;
}

/** Names who acts, for the audit log. The default is `app`. */
export interface ActionOptions {
  operator?: string;
}

/** Whose requests the guards refuse. `default` leaves that to the `observe` option. */
export type EnforcementSetting =
  { mode: "default" | "observe" | "everybody" } | { mode: "percentage"; percentage: number };

/** The current setting, and what the `observe` option makes of `default`. */
export type EnforcementState = EnforcementSetting & { defaultMode: "observe" | "everybody" | "per-user" };

/** What happened in one period. */
export interface Statistics {
  /** Requests that `requireOwner` or `check` evaluated. It is the sum of the next four. */
  sensitiveRequests: number;
  /** Passed on a proof, with no prompt. */
  passedByRecognition: number;
  /** Passed because the person had just authenticated. */
  passedByAuthentication: number;
  /** Refused. */
  challenged: number;
  /** Passed only because of observe mode. */
  observedChallenges: number;
  /** Time in which pages sent decisions, summed over sessions. */
  activeHours: number;
  alarms: number;
  /** The alarms that locked nothing, because of observe mode. */
  observedAlarms: number;
  /** Alarms by their label. An unlabelled alarm counts by the answer to "was that you?", if there is one. */
  falseAlarms: number;
  trueAlarms: number;
  /** Sessions that bound their first device key. */
  monitoredSessions: number;
  /** Sessions that first reported input that no hand made. */
  automatedSessions: number;
  /** Users who completed enrollment. */
  enrollments: number;
}

/** Selects the period of the overview. */
export interface OverviewQuery {
  /** How many days back from now: 1 to 400. The default is 7. */
  days?: number;
}

/** The deployment over a period. Each rate is null where its denominator is 0. */
export interface Overview {
  from: string;
  to: string;
  /** The length of each entry of `series`: an hour for up to 2 days, and otherwise a UTC day. */
  interval: "hour" | "day";
  /** Oldest first, with no gaps. */
  series: (Statistics & { start: string })[];
  totals: Statistics;
  /** Why requests were refused, or in observe mode would have been. Most frequent first. */
  challengeReasons: { reason: string; count: number }[];
  /** `passedByRecognition` as a share of the sensitive requests that no fresh authentication covered. */
  promptFreeShare: number | null;
  alarmsPerHour: number | null;
  /** A lower bound until every alarm has a label or an answer. */
  measuredFalseAlarmsPerHour: number | null;
  /** The pages' `falseAlarmsPerHour`, weighted by active time. */
  configuredFalseAlarmsPerHour: number | null;
  /** As of now. */
  userCount: number;
  enrolledUserCount: number;
  lockCount: number;
  enforcement: EnforcementState;
}

/** An operator's judgement: `true` for an intruder, `false` for the owner. */
export type AlarmLabel = "true" | "false";

/** One alarm. A detail is null if the page did not report it. */
export interface Alarm {
  id: string;
  /** Null for an alarm from version 0.1.0, which stored no ids, until its user returns. */
  userId: string | null;
  sessionTag: string;
  deviceId: string | null;
  at: string;
  /** Raised in observe mode, so it locked nothing. */
  observed: boolean;
  /** Whether its latch is still in force. */
  locked: boolean;
  endedAt: string | null;
  endedBy: "authentication" | "operator" | null;
  modality: "keys" | "mouse" | null;
  /** How long suspicion took from 0 to the limit. */
  riseSeconds: number | null;
  /** The age of the profile at the alarm. */
  profileAgeDays: number | null;
  /** The person's answer to "was that you?". */
  wasMe: boolean | null;
  label: AlarmLabel | null;
  /** The fields above, in English sentences. */
  explanation: string;
}

/** Selects alarms. */
export interface AlarmQuery extends PageQuery {
  userId?: UserId;
  label?: AlarmLabel | "none";
}

/** Selects users. */
export interface UserQuery extends PageQuery {
  /** The start of the id. Case matters. */
  prefix?: string;
}

/** A user who has bound a device key. */
export interface UserSummary {
  userId: string;
  firstSeenAt: string;
  /** The last time that a page bound a key or reported progress. */
  lastSeenAt: string;
  enrolledAt: string | null;
  /** From 0 to 1 in steps of 0.1, as last reported. */
  keysProgress: number | null;
  mouseProgress: number | null;
}

/** A known device key: one browser on one origin. */
export interface Device {
  /** The key's RFC 7638 thumbprint. */
  id: string;
  origin: string;
  firstSeenAt: string;
  authenticatedAt: string;
  expiresAt: string;
  locked: boolean;
}

/** One session of a user. */
export interface SessionSummary {
  sessionTag: string;
  status: "learning" | "owner" | "unknown" | "intruder";
  reason: string;
  authenticatedAt: string | null;
  decidedAt: string | null;
  /** The id of the first device that it bound. */
  key: string | null;
}

/** One user. */
export interface UserDetail {
  userId: string;
  /** Null if history holds nothing about the user. */
  summary: UserSummary | null;
  /** Whether a latch is in force that no authentication on its device has ended. */
  locked: boolean;
  /** Whether the enforcement setting covers this user. Null where an `observe` function decides. */
  enforced: boolean | null;
  profile: { createdAt: string | null; updatedAt: string; expiresAt: string; sizeBytes: number } | null;
  devices: Device[];
  /** The 20 most recently active. */
  sessions: SessionSummary[];
}

/** What an operator or the app can do. */
export type AuditAction =
  | "unlock"
  | "forget-device"
  | "revoke-devices"
  | "reset"
  | "export"
  | "delete"
  | "label-alarm"
  | "set-enforcement";

/** One entry of a user's timeline. */
export interface TimelineEntry {
  id: string;
  at: string;
  type:
    | "session-monitored"
    | "device-added"
    | "enrolled"
    | "automated-input"
    | "challenge"
    | "alarm"
    | "alarm-ended"
    | "alarm-answered"
    | "operator-action";
  sessionTag: string | null;
  /** An English sentence. */
  description: string;
}

/** One entry of the audit log. */
export interface AuditEntry {
  id: string;
  at: string;
  operator: string;
  action: AuditAction;
  /** Null if the action has no user, or once the user has been deleted. */
  userId: string | null;
  /** The opaque tag of the user, which outlives a deletion. */
  userTag: string | null;
  /** The device's id, the label or the enforcement setting. */
  detail: string | null;
}

/** That a page began to monitor, which an app allows only once the person has agreed. */
export interface Consent {
  /** The `consent` option of `start`: the app's name for what the person agreed to. */
  readonly consent: string | null;
  readonly origin: string;
  /** When it was first given. */
  readonly givenAt: string;
}

/** Everything that is stored about one person. */
export interface UserExport {
  userId: string;
  consents: Consent[];
  /** `data` is the profile's file in base64url, which `stillyou inspect` explains. */
  profile: { data: string; hash: string; updatedAt: string; expiresAt: string } | null;
  sessions: SessionSummary[];
  devices: Device[];
  history: { summary: UserSummary | null; alarms: Alarm[]; timeline: TimelineEntry[] };
}

/** The console's files, by name. `stillyou/console` exports them. */
export type ConsoleFiles = Readonly<Record<string, { contentType: string; body: string }>>;

/** What an operator can see and do. Invalid input rejects with a TypeError, and a failure with a StoreError. */
export interface Admin {
  getOverview(query?: OverviewQuery): Promise<Overview>;
  listAlarms(query?: AlarmQuery): Promise<Page<Alarm>>;
  /** The alarms whose latch is still in force. */
  listLocks(query?: PageQuery): Promise<Page<Alarm>>;
  listUsers(query?: UserQuery): Promise<Page<UserSummary>>;
  /** Null if nothing is stored about the user. */
  getUser(userId: UserId): Promise<UserDetail | null>;
  listTimeline(userId: UserId, query?: PageQuery): Promise<Page<TimelineEntry>>;
  listAuditLog(query?: PageQuery): Promise<Page<AuditEntry>>;
  getEnforcement(): Promise<EnforcementState>;
  /** Takes effect on every server within 5 s. */
  setEnforcement(setting: EnforcementSetting, options?: ActionOptions): Promise<EnforcementState>;
  /** Null removes the label. Resolves to null if there is no such alarm. */
  labelAlarm(alarmId: string, label: AlarmLabel | null, options?: ActionOptions): Promise<Alarm | null>;
  /** Ends the latches of all the user's sessions and devices. */
  unlockUser(userId: UserId, options?: ActionOptions): Promise<void>;
  /** Revokes one device key. Resolves to false if the user has no such device. */
  forgetDevice(userId: UserId, deviceId: string, options?: ActionOptions): Promise<boolean>;
}

/** What the app or an operator can do with a user's data. Each call is written to the audit log. */
export interface UserOperations {
  /** Everything that is stored about the user. */
  exportUser(userId: UserId, options?: ActionOptions): Promise<UserExport>;
  /** Deletes the user's profile, record of consent and history, and revokes their keys. A latch stays. */
  deleteUser(userId: UserId, options?: ActionOptions): Promise<void>;
  /** Deletes the user's profile and revokes their keys. They enroll anew after their next authentication. */
  resetProfile(userId: UserId, options?: ActionOptions): Promise<void>;
  /** Revokes all the user's device keys, as after a password reset. The profile and any latch stay. */
  revokeDeviceKeys(userId: UserId, options?: ActionOptions): Promise<void>;
}

/** The admin methods. Each validates its input, and writes an action to the audit log before it takes effect. */

import type { Enforcement } from "../guard/enforcement.ts";
import type { AuditLog, AuditRecord } from "../history/audit.ts";
import type { History } from "../history/index.ts";
import { createUserRef, type UserRef } from "../session/identity.ts";
import type { GetTime } from "../time.ts";
import { INPUTS, parseInput } from "./input.ts";
import { summarizePeriod } from "./overview.ts";
import type { ActionOptions, Admin, AuditAction, UserId, UserOperations } from "./types.ts";
import type { UserData } from "./user-data.ts";

interface Dependencies {
  history: Pick<History, "counters" | "users" | "alarms" | "timeline" | "audit">;
  userData: UserData;
  enforcement: Enforcement;
  getTime: GetTime;
}

/** Creates the methods under `admin`. */
export function createAdmin({ history, userData, enforcement, getTime }: Dependencies): Admin {
  const { counters, users, alarms, timeline, audit } = history;
  return {
    async getOverview(query = {}) {
      const { days } = parseInput(INPUTS.overview, query);
      const [period, userCounts, lockCount, enforcementState] = await Promise.all([
        summarizePeriod(counters, days, getTime()),
        users.count(),
        alarms.countLocked(),
        enforcement.load(),
      ]);
      return { ...period, ...userCounts, lockCount, enforcement: enforcementState };
    },

    async listAlarms(query = {}) {
      const { userId, label, ...page } = parseInput(INPUTS.alarms, query);
      return alarms.list(
        { label, user_tag: userId === undefined ? undefined : parseUser(userId).userTag },
        page,
      );
    },

    listLocks: async (query = {}) => alarms.list({ state: "locked" }, parseInput(INPUTS.page, query)),
    listUsers: async (query = {}) => users.list(parseInput(INPUTS.users, query)),
    getUser: async (userId) => userData.describe(parseUser(userId)),
    listTimeline: async (userId, query = {}) =>
      timeline.list(parseUser(userId).userTag, parseInput(INPUTS.page, query)),
    listAuditLog: async (query = {}) => audit.list(parseInput(INPUTS.page, query)),
    getEnforcement: () => enforcement.load(),

    async setEnforcement(input, options) {
      const setting = parseInput(INPUTS.enforcement, input);
      const detail = setting.mode === "percentage" ? `${setting.percentage}%` : setting.mode;
      await logAction(audit, { action: "set-enforcement", detail }, options);
      return enforcement.save(setting);
    },

    async labelAlarm(alarmId, label, options) {
      parseInput(INPUTS.label, { alarmId, label });
      const userTag = await alarms.findUserTag(alarmId);
      if (userTag === undefined) return null;
      await logAction(audit, { action: "label-alarm", userTag, detail: label ?? "none" }, options);
      return alarms.annotate(alarmId, { label: label ?? "none" });
    },

    unlockUser: defineUserAction(audit, "unlock", (user) => userData.unlock(user)),

    async forgetDevice(userId, deviceId, options) {
      const user = parseUser(userId);
      parseInput(INPUTS.device, { deviceId });
      if (!(await userData.hasDevice(user, deviceId))) return false;
      await logAction(audit, { action: "forget-device", userTag: user.userTag, detail: deviceId }, options);
      await userData.revokeKeys(user, deviceId);
      return true;
    },
  };
}

/** Creates the methods that act on all of a user's data. */
export function createUserOperations(userData: UserData, audit: AuditLog): UserOperations {
  return {
    exportUser: defineUserAction(audit, "export", (user) => userData.export(user)),
    deleteUser: defineUserAction(audit, "delete", (user) => userData.delete(user)),
    resetProfile: defineUserAction(audit, "reset", (user) => userData.reset(user)),
    revokeDeviceKeys: defineUserAction(audit, "revoke-devices", (user) => userData.revokeKeys(user)),
  };
}

function defineUserAction<Result>(
  audit: AuditLog,
  action: AuditAction,
  perform: (user: UserRef) => Promise<Result>,
) {
  return async (userId: UserId, options?: ActionOptions): Promise<Result> => {
    const user = parseUser(userId);
    await logAction(audit, { action, userTag: user.userTag }, options);
    return perform(user);
  };
}

function logAction(
  audit: AuditLog,
  record: Omit<AuditRecord, "operator">,
  options?: ActionOptions,
): Promise<void> {
  // `userIds.map(deleteUser)` passes an index as the options.
  return audit.add({ ...record, ...parseInput(INPUTS.action, { operator: options?.operator }) });
}

function parseUser(userId: UserId): UserRef {
  return createUserRef(parseInput(INPUTS.user, { userId }).userId);
}

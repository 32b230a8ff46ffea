import type {
  ActionOptions,
  Admin,
  AlarmLabel,
  EnforcementSetting,
  UserId,
  UserOperations,
} from "./types.ts";

/** The query of a GET or the body of a POST. It is not validated yet: the method that receives a field does that. */
export type AdminInput = EnforcementSetting & {
  userId: UserId;
  deviceId: string;
  alarmId: string;
  label: AlarmLabel;
  limit?: number;
  days?: number;
};

/** Resolves to the answer: an object, true or undefined for an empty one, or null or false if what the input names does not exist. */
export type AdminHandler = (input: AdminInput, options: ActionOptions) => Promise<unknown>;

/** The handlers of the admin API, by the last segment of the path and by method. */
export type AdminRoutes = ReadonlyMap<string, { GET?: AdminHandler; POST?: AdminHandler }>;

/** Maps each route to its method. */
export function createAdminRoutes(admin: Admin, operations: UserOperations): AdminRoutes {
  const routes: Record<string, { GET?: AdminHandler; POST?: AdminHandler }> = {
    overview: { GET: admin.getOverview },
    alarms: { GET: admin.listAlarms },
    locks: { GET: admin.listLocks },
    users: { GET: admin.listUsers },
    user: { GET: ({ userId }) => admin.getUser(userId) },
    timeline: { GET: (input) => admin.listTimeline(input.userId, input) },
    audit: { GET: admin.listAuditLog },
    enforcement: { GET: admin.getEnforcement, POST: admin.setEnforcement },
    "label-alarm": { POST: ({ alarmId, label }, options) => admin.labelAlarm(alarmId, label, options) },
    unlock: { POST: ({ userId }, options) => admin.unlockUser(userId, options) },
    "forget-device": {
      POST: ({ userId, deviceId }, options) => admin.forgetDevice(userId, deviceId, options),
    },
    "revoke-devices": { POST: ({ userId }, options) => operations.revokeDeviceKeys(userId, options) },
    reset: { POST: ({ userId }, options) => operations.resetProfile(userId, options) },
    export: { POST: ({ userId }, options) => operations.exportUser(userId, options) },
    delete: { POST: ({ userId }, options) => operations.deleteUser(userId, options) },
  };
  return new Map(Object.entries(routes));
}

import type { BackgroundTasks } from "../background.ts";
import type { Profiles } from "../profile/profiles.ts";
import type { Metrics } from "../signals/metrics.ts";
import type { Webhooks } from "../signals/webhooks.ts";
import { ActivityRecorder } from "./activity-recorder.ts";
import { AlarmRecorder } from "./alarm-recorder.ts";
import { AlarmLog } from "./alarms.ts";
import { AuditLog } from "./audit.ts";
import { Counters } from "./counters.ts";
import type { HistoryTables } from "./tables.ts";
import { Timeline } from "./timeline.ts";
import { UserDirectory } from "./users.ts";

interface Dependencies {
  tables: HistoryTables;
  profiles: Profiles;
  metrics: Metrics;
  webhooks: Webhooks;
  tasks: BackgroundTasks;
  getTime: () => number;
}

/** The logs that the console reads, and the recorders that write them. */
export type History = ReturnType<typeof createHistory>;

/** Connects the parts of history. */
export function createHistory({ tables, profiles, metrics, webhooks, tasks, getTime }: Dependencies) {
  const counters = new Counters(tables, tasks);
  const users = new UserDirectory(tables);
  const timeline = new Timeline(tables);
  const alarms = new AlarmLog(tables, counters);
  return {
    tables,
    counters,
    users,
    timeline,
    alarms,
    audit: new AuditLog(tables, timeline, getTime),
    activityRecorder: new ActivityRecorder({ users, timeline, counters, metrics, tasks }),
    alarmRecorder: new AlarmRecorder({
      tables,
      alarms,
      users,
      timeline,
      counters,
      profiles,
      metrics,
      webhooks,
    }),
  };
}

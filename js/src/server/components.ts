/** The composition root: the only module that knows every part of the server. */

import { createAdmin, createUserOperations } from "./admin/admin.ts";
import { UserData } from "./admin/user-data.ts";
import { BackgroundTasks } from "./background.ts";
import { Keyring } from "./crypto/keyring.ts";
import { createVerifier } from "./crypto/message.ts";
import { Nonces } from "./crypto/nonce.ts";
import { Enforcement } from "./guard/enforcement.ts";
import { Guards } from "./guard/guards.ts";
import { createHistory, type History } from "./history/index.ts";
import { HistoryTables } from "./history/tables.ts";
import { Endpoint } from "./http/endpoint.ts";
import { createRoutes } from "./http/routes.ts";
import { Maintenance } from "./maintenance.ts";
import { createOptionError, type Options, type Settings } from "./options.ts";
import { Consents } from "./profile/consents.ts";
import { Profiles } from "./profile/profiles.ts";
import { ProfileSync } from "./profile/sync.ts";
import { Accounts } from "./session/account.ts";
import { createCallerResolver } from "./session/caller.ts";
import { DriftDetector } from "./session/drift.ts";
import { LapseTimer } from "./session/lapse.ts";
import { type SessionListener, SessionMonitor } from "./session/monitor.ts";
import { Sessions } from "./session/sessions.ts";
import { createEventDispatcher, type Emit } from "./signals/events.ts";
import { Metrics } from "./signals/metrics.ts";
import { Webhooks } from "./signals/webhooks.ts";
import { StoreError } from "./store/error.ts";
import { Records } from "./store/records.ts";
import { getSqlRunner } from "./store/sql.ts";
import type { Store } from "./store/store.ts";

/** Creates the parts of the server, and gives each the others that it uses. */
export function createComponents(
  store: Store,
  settings: Settings,
  { observe = false, onEvent }: Pick<Options, "observe" | "onEvent">,
) {
  const { origins, freshForMs, profileLifetimeMs, learning, webhookTargets, getTime } = settings;

  const metrics = new Metrics();
  const dispatchEvent = createEventDispatcher(onEvent, getTime);
  const emit: Emit = (subject, detail) => {
    metrics.countEvent(detail);
    tasks.add(dispatchEvent(subject, detail));
  };
  const reportFailure = (cause: unknown) => {
    const error =
      cause instanceof StoreError ? cause : new StoreError("failed", "A background task failed.", { cause });
    emit(null, { type: "store-failure", error });
  };
  const tasks = new BackgroundTasks(reportFailure);

  const keyring = new Keyring(settings.secrets);
  const nonces = new Nonces(keyring);
  const verifyMessage = createVerifier(origins, nonces);

  const records = new Records(store, getTime);
  // A deletion has succeeded even if a reader, such as a backup, pins the log. Each sweep purges again.
  const purge = () => records.purge().catch(reportFailure);
  const sessions = new Sessions(records, emit);
  const accounts = new Accounts(records, getTime);
  const profiles = new Profiles(records, keyring, profileLifetimeMs);
  const consents = new Consents(records, profileLifetimeMs);
  const enforcement = new Enforcement(records, observe, getTime);

  const tables = new HistoryTables(getSqlRunner(store), settings.historyLifetimeMs, getTime);
  if (webhookTargets.length > 0 && !tables.isEnabled) {
    throw createOptionError("webhooks", "needs the outbox of `sqliteStore` or `postgresStore`");
  }
  const webhooks = new Webhooks(webhookTargets, { tables, tasks, metrics, emit, getTime });
  const history = createHistory({ tables, profiles, metrics, webhooks, tasks, getTime });

  const drift = new DriftDetector(emit);
  const resolveCaller = createCallerResolver({
    isObserved: enforcement.isObserved.bind(enforcement),
    drift,
    emit,
    getTime,
  });
  const lapseTimer = new LapseTimer(sessions, tasks, getTime);
  // Only `onEvent` can tell when a lapse is written.
  const listener = createSessionListener(history, onEvent && lapseTimer);
  const monitor = new SessionMonitor(sessions, accounts, listener);
  const guards = new Guards({
    monitor,
    enforcement,
    resolveCaller,
    verifyMessage,
    emit,
    freshForMs,
    onCheck(caller, guard, outcome, reason) {
      if (caller && outcome === "refused") drift.recordChallenge(caller);
      history.activityRecorder.recordCheck(caller, guard, outcome, reason);
    },
  });

  const userData = new UserData({
    accounts,
    sessions,
    profiles,
    consents,
    enforcement,
    history,
    purge,
    getTime,
  });
  const profileSync = new ProfileSync({
    monitor,
    profiles,
    consents,
    eraseUser: (tag) => userData.erase(tag),
  });
  const routes = createRoutes({
    monitor,
    profileSync,
    guards,
    userData,
    verifyMessage,
    freshForMs,
    learning,
  });

  return {
    endpoint: new Endpoint({ routes, monitor, enforcement, resolveCaller, nonces, drift, emit, settings }),
    admin: createAdmin({ history, userData, enforcement, getTime }),
    userOperations: createUserOperations(userData, history.audit),
    maintenance: new Maintenance({
      records,
      history,
      lapseTimer,
      webhooks,
      tasks,
      purge,
      profileLifetimeMs,
      getTime,
    }),
    testHooks: { resolveCaller, monitor, listener, enforcement },
    guards,
    enforcement,
    profiles,
    metrics,
    webhooks,
    tasks,
    emit,
  };
}

function createSessionListener(
  { activityRecorder, alarmRecorder }: History,
  lapseTimer: LapseTimer | undefined,
): SessionListener {
  return {
    onBind: activityRecorder.recordBind.bind(activityRecorder),
    onDecision(caller, transition, decision) {
      activityRecorder.recordDecision(caller, transition, decision);
      if (transition.after.status === "owner") lapseTimer?.restart(caller);
    },
    onAlarm: alarmRecorder.recordAlarm.bind(alarmRecorder),
    onLatchesEnded: alarmRecorder.recordAuthentication.bind(alarmRecorder),
    onAnswer: alarmRecorder.recordAnswer.bind(alarmRecorder),
  };
}

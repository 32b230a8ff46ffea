import type { BackgroundTasks } from "./background.ts";
import type { History } from "./history/index.ts";
import { MINUTE_MS } from "./limits.ts";
import type { LapseTimer } from "./session/lapse.ts";
import type { Webhooks } from "./signals/webhooks.ts";
import type { Records } from "./store/records.ts";
import type { GetTime } from "./time.ts";

interface Dependencies {
  records: Records;
  history: Pick<History, "tables" | "counters" | "users">;
  lapseTimer: LapseTimer;
  webhooks: Webhooks;
  tasks: BackgroundTasks;
  purge(): Promise<void>;
  profileLifetimeMs: number;
  getTime: GetTime;
}

const SWEEP_INTERVAL_MS = 10 * MINUTE_MS;

/** Periodic work. Requests drive it, so it also runs where a process is frozen between them. */
export class Maintenance {
  readonly #dependencies: Dependencies;
  #sweptAt = -Infinity;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** Starts the work that is due, in the background. */
  startDueTasks(): void {
    const { webhooks, tasks, getTime } = this.#dependencies;
    webhooks.pollIfDue();
    if (getTime() - this.#sweptAt < SWEEP_INTERVAL_MS) return;
    this.#sweptAt = getTime();
    tasks.add(this.removeExpired());
  }

  /** Removes what has expired, and returns the number of records. */
  async removeExpired(): Promise<number> {
    const { records, history, lapseTimer, purge, profileLifetimeMs, getTime } = this.#dependencies;
    await lapseTimer.lapseDueSessions();
    const recordCount = await records.removeExpired();
    await history.tables.removeExpired();
    await history.counters.removeExpired();
    await history.users.removeInactive(getTime() - profileLifetimeMs);
    await purge();
    return recordCount;
  }

  /** Resolves once nothing is left in memory that the end of the process would lose. It never rejects. */
  async flush(): Promise<void> {
    const { history, tasks } = this.#dependencies;
    await tasks.waitUntilIdle();
    tasks.add(history.counters.flush());
    await tasks.waitUntilIdle();
  }
}

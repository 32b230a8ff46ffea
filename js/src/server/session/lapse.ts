import type { BackgroundTasks } from "../background.ts";
import { SECOND_MS, SILENCE_MS } from "../limits.ts";
import type { GetTime } from "../time.ts";
import type { Caller } from "./identity.ts";
import { lapseStatus } from "./session.ts";
import type { Sessions } from "./sessions.ts";

/** Writes the lapse of `owner` in sessions that have gone silent, so that its event does not wait for a request. */
export class LapseTimer {
  /** The caller of each session's last `owner` decision in this process, oldest first. */
  readonly #owners = new Map<string, Caller>();
  readonly #sessions: Sessions;
  readonly #tasks: BackgroundTasks;
  readonly #getTime: GetTime;

  constructor(sessions: Sessions, tasks: BackgroundTasks, getTime: GetTime) {
    this.#sessions = sessions;
    this.#tasks = tasks;
    this.#getTime = getTime;
  }

  /** Restarts the timer of the caller's session. */
  restart(caller: Caller): void {
    this.#owners.delete(caller.sessionTag);
    this.#owners.set(caller.sessionTag, caller);
    this.#scheduleCheck();
  }

  /** Lapses each session that is due. One whose decisions now reach another server is left to that server. */
  async lapseDueSessions(): Promise<void> {
    try {
      for (const [sessionTag, caller] of this.#owners) {
        const now = this.#getTime();
        if (now - caller.now <= SILENCE_MS) break;
        // With no `authenticatedAt` the update opens no epoch, and so recreates no deleted record.
        const current = { ...caller, authenticatedAt: null, now };
        await this.#sessions.update(current, (session) => lapseStatus(session, now), { durable: false });
        if (this.#owners.get(sessionTag) === caller) this.#owners.delete(sessionTag);
      }
    } finally {
      if (this.#owners.size > 0) this.#scheduleCheck();
    }
  }

  #scheduleCheck(): void {
    this.#tasks.schedule("lapse", SECOND_MS, () => this.lapseDueSessions());
  }
}

/** Tracks work that outlives a request, so that `close` and a platform's `waitUntil` can wait for it. */
export class BackgroundTasks {
  readonly #running = new Set<Promise<unknown>>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #onError: (error: unknown) => void;

  constructor(onError: (error: unknown) => void) {
    this.#onError = onError;
  }

  /** Tracks `task`, and passes its rejection to `onError`. */
  add(task: Promise<unknown>): void {
    const tracked = task.catch(this.#onError).finally(() => this.#running.delete(tracked));
    this.#running.add(tracked);
  }

  /** Starts a task after `delayMs`, unless one called `name` is already scheduled. The timer keeps no process alive. */
  schedule(name: string, delayMs: number, startTask: () => Promise<unknown>): void {
    if (this.#timers.has(name)) return;
    const onTimeout = () => {
      this.#timers.delete(name);
      this.add(startTask());
    };
    this.#timers.set(name, setTimeout(onTimeout, delayMs).unref());
  }

  /** Resolves when no task is running, including those that other tasks add. */
  async waitUntilIdle(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running);
  }

  /** Waits for the running tasks, and cancels the scheduled ones. */
  async stop(): Promise<void> {
    await this.waitUntilIdle();
    for (const timer of this.#timers.values()) clearTimeout(timer);
    this.#timers.clear();
  }
}

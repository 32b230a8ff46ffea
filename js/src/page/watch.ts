import { StillYouError } from "../error.ts";
import type { Sensor, SensorOptions, State, Watch } from "../types.ts";
import { createBackendError } from "./backend-error.ts";
import { guardForm } from "./guard.ts";
import type { BackendResponse } from "./host.ts";
import type { Instance } from "./instance.ts";
import { assertOption } from "./options.ts";
import { bindToCurrentZone } from "./zone.ts";

/** One caller's handle to the instance. What the caller sets up through the watch ends when the watch does. */
export function createWatch(instance: Instance): Watch {
  const { barrier } = instance.wasm;
  const subscribers = new Set<(state: State) => void>();
  const cleanups = new Set<() => void>();
  /** The last state, once this watch has stopped. */
  let finalState: State | undefined;

  function notify() {
    if (instance.isStopped) return stop();
    for (const subscriber of subscribers) subscriber(instance.state);
  }

  function stop() {
    if (finalState) return;
    finalState = Object.freeze({ ...instance.state, status: "unknown", reason: "stopped" });
    instance.watches.delete(notify);
    for (const cleanup of cleanups) cleanup();
    if (instance.watches.size === 0) instance.stop();
    for (const subscriber of subscribers) subscriber(finalState);
    subscribers.clear();
  }

  function getState(): State {
    if (!finalState) instance.run((page) => page.getState());
    return finalState ?? instance.state;
  }

  function assertRunning() {
    if (finalState) throw new StillYouError("stopped", "This stillyou watch has been stopped.");
  }

  /** Calls `setUp`, and runs the cleanup that it returns at `stop` or when the returned function is called. */
  function registerCleanup(setUp: () => () => void): () => void {
    assertRunning();
    const cleanup = setUp();
    cleanups.add(cleanup);
    return () => void (cleanups.delete(cleanup) && cleanup());
  }

  async function refresh() {
    if (!finalState) await instance.sendRequest("session");
  }

  async function proof(): Promise<string> {
    if (!instance.run((page) => page.canProve())) await refresh();
    return finalState ? "" : instance.signProof();
  }

  async function sendOrThrow(
    path: "export" | "delete" | "answer",
    wasMe?: boolean,
  ): Promise<BackendResponse> {
    assertRunning();
    const response = await instance.sendRequest(path, wasMe);
    barrier.signal.throwIfAborted();
    if (!response || response.error || !("epoch" in response)) throw createBackendError(response);
    return response;
  }

  function addSensor({ name, far, frr }: SensorOptions): Sensor {
    assertRunning();
    assertOption(typeof name === "string" && name, "a sensor needs a name");
    assertOption(
      far > 0 && frr > 0 && far + frr < 1,
      "a sensor's far and frr must be above 0, and add up to less than 1",
    );
    const sensorIndex = barrier.runOrThrow("invalid-option", () => instance.page.addSensor(name, far, frr));
    return {
      vote(verdict) {
        assertOption(verdict === "owner" || verdict === "intruder", 'a vote is "owner" or "intruder"');
        if (!finalState) instance.run((page) => page.addVote(sensorIndex, verdict === "owner"));
      },
    };
  }

  instance.watches.add(notify);
  // The first response may already have reported a deletion.
  notify();
  return {
    get state() {
      return getState();
    },
    get status() {
      return getState().status;
    },
    subscribe(listener) {
      const state = getState();
      const subscriber = createSubscriber(listener);
      if (!finalState) subscribers.add(subscriber);
      subscriber(state);
      return () => void subscribers.delete(subscriber);
    },
    proof,
    async fetch(input, init) {
      const headers = new Headers(init?.headers ?? (input instanceof Request ? input.headers : undefined));
      const signed = await proof();
      if (signed) headers.set("StillYou-Proof", signed);
      const response = await instance.fetch(input, { ...init, headers });
      // A challenge may be the first sign of a latch, a new epoch or a sign-out.
      if (response.status === 401) void refresh();
      return response;
    },
    guard: (form, options) => registerCleanup(() => guardForm(form, instance, options)),
    attach: (document) => registerCleanup(() => instance.documents.attach(document)),
    addSensor,
    refresh,
    exportData: async () => (await sendOrThrow("export")).export,
    deleteData: async () => void (await sendOrThrow("delete")),
    async answer(wasMe) {
      assertOption(typeof wasMe === "boolean", "wasMe must be true or false");
      await sendOrThrow("answer", wasMe);
    },
    stop,
  };
}

/** Calls `listener` in the caller's zone. Its error reaches neither the engine nor the other subscribers. */
function createSubscriber(listener: (state: State) => void): (state: State) => void {
  const boundListener = bindToCurrentZone(listener);
  return (state) => {
    try {
      boundListener(state);
    } catch (error) {
      reportError(error);
    }
  };
}

import { createContext, use } from "react";
import type { Method } from "stillyou";
import { type DiagnosticWatch, start } from "stillyou/diagnostics";
import { Activity } from "./activity.ts";
import { loggedFetch } from "./request-log.ts";
import { createSnapshot, type Sample, type Snapshot } from "./snapshot.ts";
import { Store } from "./store.ts";

/** The running watch, and what the live panel follows. */
export interface Monitor {
  watch: DiagnosticWatch;
  activity: Activity;
  setMethod(method: Method): void;
  /** From the visitor's own session. */
  live: Store<Snapshot>;
  /** From the simulated stranger's sandbox, while there is one. */
  simulated: Store<Snapshot | null>;
}

/** A key that changes only when `sample` would render differently. */
function getRenderKey({ state, method, evidence }: Sample): string {
  return JSON.stringify([{ ...state, presses: 0, strokes: 0 }, method, evidence]);
}

/**
 * Starts watching. A real app would import `start` from "stillyou"; the one in "stillyou/diagnostics" also shows
 * each sensor's evidence and switches methods.
 */
export async function startMonitor(): Promise<Monitor> {
  const watch = await start({
    endpoint: "/stillyou",
    consent: "demo-consent-1",
    alsoLearn: ["fridman", "locklear"],
    fetch: loggedFetch,
  });
  const activity = new Activity();
  const takeSample = (): Sample => ({
    state: watch.state,
    method: watch.method,
    evidence: watch.evidence(),
    timeMs: Math.max(activity.latestMs, performance.now()),
  });
  const live = new Store(createSnapshot(undefined, takeSample()));

  function publishSample(): void {
    if (watch.state.reason === "stopped") return;
    const sample = takeSample();
    const previous = live.get();
    if (getRenderKey(sample) !== getRenderKey(previous)) live.set(createSnapshot(previous, sample));
  }

  function setMethod(method: Method): void {
    watch.setMethod(method);
    publishSample();
  }

  watch.subscribe(publishSample);
  return { watch, activity, setMethod, live, simulated: new Store<Snapshot | null>(null) };
}

/** Provides the monitor to the tour's screens. */
export const MonitorContext = createContext<Monitor | null>(null);

/** The monitor of the tour. */
export function useMonitor(): Monitor {
  const monitor = use(MonitorContext);
  if (!monitor) throw new Error("useMonitor needs a MonitorContext above it.");
  return monitor;
}

import type { Method } from "stillyou";
import { createSandbox, type TraceEvent } from "stillyou/diagnostics";
import { throwNetworkError } from "./api.ts";
import { ApiError } from "./errors.ts";
import { createSnapshot, type Snapshot } from "./snapshot.ts";
import message from "./stranger.txt?raw";

/** The playback rate. The papers' methods decide once per window, so they need far more text. */
export const PLAYBACK_RATES: Record<Method, number> = { default: 3, fridman: 40, locklear: 40 };

/** Fridman's method can take all of one copy to reach its alarm. */
const STRANGER_TEXT = message.replaceAll("\n", " ").repeat(2);
const FRAME_MS = 16;

/** The state of a simulated takeover. */
export interface SimulationProgress {
  text: string;
  pressCount: number;
  /** `not-enrolled`: the profile holds too little for the method to score anybody. */
  outcome: "typing" | "caught" | "missed" | "not-enrolled";
  snapshot?: Snapshot;
}

/** What `runSimulation` takes. */
export interface SimulationOptions {
  profile: Uint8Array;
  method: Method;
  /** Selects the simulated person. */
  seed: number;
  /** Presses to process without delay, to resume an earlier run. */
  skipPressCount: number;
  signal: AbortSignal;
  onProgress(progress: SimulationProgress): void;
}

/** Downloads the profile of a simulated owner, for visitors who have none. */
export async function loadSampleProfile(): Promise<Uint8Array> {
  const response = await fetch("/sample.profile").catch(throwNetworkError);
  if (!response.ok) throw new ApiError(response.status);
  return response.bytes().catch(throwNetworkError);
}

function applyKey(text: string, { key = "" }: TraceEvent): string {
  if (key === "Backspace") return text.slice(0, -1);
  return key.length === 1 ? text + key : text;
}

/** Plays a simulated person's typing into a sandbox, until its alarm or the end of the text. No session sees it. */
export async function runSimulation(options: SimulationOptions): Promise<void> {
  const { profile, method, seed, skipPressCount, signal, onProgress } = options;
  const sandbox = await createSandbox({ profile, method });
  try {
    let outcome: SimulationProgress["outcome"] = "missed";
    let text = "";
    let pressCount = 0;
    let snapshot: Snapshot | undefined;
    let startMs = performance.now();

    for (const event of sandbox.simulate({ text: STRANGER_TEXT, seed })) {
      const playbackMs = event.timeMs / PLAYBACK_RATES[method];
      if (pressCount < skipPressCount) startMs = performance.now() - playbackMs;
      const delayMs = startMs + playbackMs - performance.now();
      if (delayMs > FRAME_MS && !signal.aborted) {
        onProgress({ text, pressCount, snapshot, outcome: "typing" });
        await new Promise((resolve) => setTimeout(resolve, delayMs));
      }
      if (signal.aborted) return;

      if (event.event === "keydown") {
        text = applyKey(text, event);
        pressCount++;
      }
      const decision = sandbox.push([event]).at(-1);
      if (snapshot && !decision) continue;
      const state = { ...sandbox.state, ...decision, status: decision?.verdict ?? sandbox.state.status };
      snapshot = createSnapshot(snapshot, {
        state,
        method,
        evidence: sandbox.evidence(),
        timeMs: event.timeMs,
      });
      if (state.status === "intruder") outcome = "caught";
      if (state.status === "learning") outcome = "not-enrolled";
      if (outcome !== "missed") break;
    }
    onProgress({ text, pressCount, snapshot, outcome });
  } finally {
    sandbox.close();
  }
}

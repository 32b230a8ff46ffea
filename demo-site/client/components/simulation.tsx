import { CircleHelp, ShieldAlert } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import type { Method } from "stillyou";
import { describeError } from "../lib/errors.ts";
import { revealElement } from "../lib/focus.ts";
import {
  loadSampleProfile,
  PLAYBACK_RATES,
  runSimulation,
  type SimulationProgress,
} from "../lib/simulation.ts";
import type { Snapshot } from "../lib/snapshot.ts";
import { useRetainedState } from "../lib/use-retained-state.ts";
import { InlineStatus } from "../panel/status.tsx";
import { LoadFailure } from "./button.tsx";
import { Note } from "./text.tsx";

const INITIAL_PROGRESS: SimulationProgress = { text: "", pressCount: 0, outcome: "typing" };

/** One simulated takeover. */
export interface SimulationRun {
  /** Selects the simulated person. */
  seed: number;
  /** The visitor's profile when the run began. Without one, the sample profile is used. */
  profile?: Uint8Array;
}

/** A run with a randomly drawn person. */
export function createRun(profile?: Uint8Array): SimulationRun {
  return { seed: Math.floor(Math.random() * 2 ** 31), profile };
}

interface SimulationProps {
  run: SimulationRun;
  method: Method;
  /** Receives each snapshot of the sandbox, and null at the end. */
  onSnapshot?: (snapshot: Snapshot | null) => void;
}

/** Plays `run`. After a remount it resumes where it stopped. */
export function Simulation({ run, method, onSnapshot }: SimulationProps) {
  const [progress, setProgress] = useRetainedState(`simulation ${run.seed} ${method}`, INITIAL_PROGRESS);
  const { text, pressCount, outcome, snapshot } = progress;
  const [error, setError] = useState("");
  const textBox = useRef<HTMLParagraphElement>(null);
  const getPressCount = useEffectEvent(() => pressCount);

  useEffect(() => {
    if (error) return;
    const controller = new AbortController();
    const options = { method, seed: run.seed, skipPressCount: getPressCount(), signal: controller.signal };
    Promise.resolve(run.profile ?? loadSampleProfile())
      .then((profile) => runSimulation({ ...options, profile, onProgress: setProgress }))
      .catch((failure) => setError(describeError(failure)));
    return () => controller.abort();
  }, [run, method, error, setProgress]);

  useEffect(() => {
    onSnapshot?.(snapshot ?? null);
    return () => onSnapshot?.(null);
  }, [snapshot, onSnapshot]);

  useEffect(() => {
    if (text) textBox.current?.scrollTo(0, textBox.current.scrollHeight);
  }, [text]);

  return (
    <section ref={revealElement} className="card stack" aria-labelledby="stranger-title">
      <div className="spread">
        <h2 id="stranger-title">
          A stranger writes <span className="tag">{run.profile ? "Simulated" : "Sample profile"}</span>
        </h2>
        <span className="muted">
          {pressCount} presses, at {PLAYBACK_RATES[method]}× speed
        </span>
      </div>
      <p ref={textBox} className="typed" data-outcome={outcome}>
        {text}
      </p>
      <InlineStatus snapshot={snapshot} />
      {error && <LoadFailure message={error} onRetry={() => setError("")} />}
      <div role="status">
        {outcome !== "typing" && (
          <div ref={revealElement}>
            <SimulationResult progress={progress} method={method} />
          </div>
        )}
      </div>
    </section>
  );
}

function SimulationResult({
  progress: { outcome, pressCount },
  method,
}: {
  progress: SimulationProgress;
  method: Method;
}) {
  if (outcome === "caught") {
    return (
      <Note icon={ShieldAlert} tone="intruder" title={`Caught after ${pressCount} presses.`}>
        A real session would be locked now. This was a sandbox, so none is.
      </Note>
    );
  }
  if (outcome === "not-enrolled") {
    return (
      <Note icon={CircleHelp} tone="learning" title="This method cannot score yet.">
        It needs more of the owner’s typing than the default method does.
      </Note>
    );
  }
  return (
    <Note icon={CircleHelp} tone="unknown" title={`No alarm in ${pressCount} presses.`}>
      {method === "default"
        ? "stillyou missed this one: some people do type alike. Try another stranger."
        : "This method missed. It is much less accurate than the default one: switch to that to compare."}
    </Note>
  );
}

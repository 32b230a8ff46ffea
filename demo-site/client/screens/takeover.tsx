import { Bot, CircleHelp, Users } from "lucide-react";
import { createRun, Simulation, type SimulationRun } from "../components/simulation.tsx";
import { Note } from "../components/text.tsx";
import { TextArea } from "../components/text-area.tsx";
import { isTouchOnly } from "../components/touch-notice.tsx";
import { revealElement } from "../lib/focus.ts";
import { useMonitor } from "../lib/monitor.ts";
import { useStore } from "../lib/store.ts";
import { useDraftProps, useRetainedState } from "../lib/use-retained-state.ts";
import { InlineStatus } from "../panel/status.tsx";

/** Two ways to stage a takeover: with a real person, or with a simulated one. */
export function Takeover() {
  const { watch, live, simulated } = useMonitor();
  const { state, method } = useStore(live);
  const isEnrolled = state.keysProgress >= 1;
  // A run outlasts a change of method, so that all three methods score the same person.
  const [mode, setMode] = useRetainedState<"handover" | SimulationRun | null>("takeover mode", null);

  return (
    <>
      <div className="choices">
        <section className="card stack" aria-labelledby="alone-title">
          <h2 id="alone-title">
            <Bot /> On your own
          </h2>
          <p className="muted">
            A simulated person, drawn from population statistics, types into a separate engine that holds{" "}
            {isEnrolled ? "your" : "a sample"} profile. It never signs or learns.
          </p>
          <button
            type="button"
            className="primary"
            onClick={() => setMode(createRun(isEnrolled ? watch.profile() : undefined))}
          >
            Let a stranger type
          </button>
        </section>
        <section className="card stack" aria-labelledby="company-title">
          <h2 id="company-title">
            <Users /> With someone nearby
          </h2>
          <p className="muted">
            The real thing: their typing goes into your session, and the server locks it. Nobody around? Type
            with one finger.
          </p>
          <button type="button" disabled={!isEnrolled} onClick={() => setMode("handover")}>
            Hand over the keyboard
          </button>
        </section>
      </div>
      {!isEnrolled && !isTouchOnly && !mode && (
        <Note icon={CircleHelp} tone="learning" title="You have no typing profile yet.">
          <a href="#teach">Show it how you type</a> to stage a takeover of your own session.
        </Note>
      )}
      {mode === "handover" ? (
        <HandoverPrompt />
      ) : (
        mode && (
          <Simulation key={`${mode.seed} ${method}`} run={mode} method={method} onSnapshot={simulated.set} />
        )
      )}
    </>
  );
}

function focusField(field: HTMLElement | null): void {
  field?.focus({ preventScroll: true });
}

function HandoverPrompt() {
  return (
    <div ref={revealElement} className="card stack">
      <TextArea
        className="prompt"
        label={
          <>
            <span className="eyebrow">For the other person</span>
            Write a few lines to talk the bank into sending you this account’s money.
          </>
        }
        {...useDraftProps("handover text")}
        ref={focusField}
        rows={4}
        placeholder="Dear bank,"
      />
      <InlineStatus snapshot={useStore(useMonitor().live)} />
      <small className="muted">
        Have you just ended an alarm? Leave the keyboard and mouse alone for 30 seconds first. Until that
        pause, new typing raises no alarm.
      </small>
    </div>
  );
}

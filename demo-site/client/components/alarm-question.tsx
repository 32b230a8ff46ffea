import { useEffect } from "react";
import { restoreFocus } from "../lib/focus.ts";
import { useMonitor } from "../lib/monitor.ts";
import { useStore } from "../lib/store.ts";
import { useAction } from "../lib/use-action.ts";
import { Button } from "./button.tsx";
import { ErrorMessage } from "./text.tsx";

/** Asks "was that you?" after a step-up that ended an alarm. Neither answer has the focus or the emphasis. */
export function AlarmQuestion() {
  const { watch, live } = useMonitor();
  const { canAnswer } = useStore(live).state;
  const { runAction, isBusy, error } = useAction();
  useEffect(() => (canAnswer ? restoreFocus : undefined), [canAnswer]);

  const renderButton = (label: string, wasMe: boolean) => (
    <Button aria-disabled={isBusy} onClick={() => runAction(() => watch.answer(wasMe))}>
      {label}
    </Button>
  );
  return (
    <div className="overlay" role="status">
      {canAnswer && (
        <section className="card stack alarm-question" aria-labelledby="question-title">
          <div>
            <h2 id="question-title">Was that you, just before the lock?</h2>
            <p className="muted">
              Yes lets stillyou learn that way of typing. No keeps it out of your profile. You have 30 seconds
              to answer.
            </p>
          </div>
          <div className="actions">
            {renderButton("Yes, that was me", true)}
            {renderButton("No, someone else", false)}
            <ErrorMessage>{error}</ErrorMessage>
          </div>
        </section>
      )}
    </div>
  );
}

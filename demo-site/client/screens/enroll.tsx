import { CircleCheck, CornerDownLeft, KeyRound } from "lucide-react";
import { useRef, useState } from "react";
import { Button } from "../components/button.tsx";
import { PointingGame } from "../components/pointing-game.tsx";
import { Progress } from "../components/progress.tsx";
import { Note } from "../components/text.tsx";
import { TextArea } from "../components/text-area.tsx";
import { TouchNotice } from "../components/touch-notice.tsx";
import { useMonitor } from "../lib/monitor.ts";
import { account } from "../lib/session.ts";
import { requestStepUp } from "../lib/step-up.ts";
import { useStore } from "../lib/store.ts";
import { useRetainedState } from "../lib/use-retained-state.ts";

/** Copying and composing have different rhythms, and the profile should hold both. */
const PROMPTS = [
  {
    task: "Copy this",
    text: "The morning train was late again, so we walked along the river and bought fresh bread.",
  },
  { task: "In your own words", text: "What did you eat yesterday, and would you have it again?" },
  {
    task: "Copy this",
    text: "Please bring the blue folder on Thursday, and ask whether they have fixed the window.",
  },
  { task: "In your own words", text: "Describe the room that you are in to someone who cannot see it." },
  { task: "In your own words", text: "How would you spend a day with nothing planned?" },
] as const;

/** After this many presses with no progress, the visitor is told why. */
const MAX_UNLEARNED_PRESSES = 80;

/** Guided enrollment: prompts to type, then a game to point at. */
export function Enroll() {
  const { keysProgress: progress, mouseProgress } = useStore(useMonitor().live).state;
  const [promptIndex, setPromptIndex] = useRetainedState("prompt index", 0);
  const [text, setText] = useRetainedState("prompt text", "");
  const textArea = useRef<HTMLTextAreaElement>(null);
  // Both progress and an authentication restart the count.
  const learningKey = `${progress} ${useStore(account)?.authenticatedAtMs}`;
  const [unlearned, setUnlearned] = useState({ learningKey, pressCount: 0 });
  const unlearnedCount = unlearned.learningKey === learningKey ? unlearned.pressCount : 0;
  const prompt = PROMPTS[promptIndex % PROMPTS.length] ?? PROMPTS[0];

  function showNextPrompt(): void {
    setPromptIndex(promptIndex + 1);
    setText("");
    textArea.current?.focus();
  }

  return (
    <>
      <TouchNotice
        action={
          <a className="button" href="#takeover">
            Watch a takeover
          </a>
        }
      />
      <form className="card stack" aria-label="Typing prompts">
        <TextArea
          className="prompt"
          label={
            <>
              <span className="eyebrow">{prompt.task}</span>
              {prompt.text}
            </>
          }
          ref={textArea}
          rows={3}
          value={text}
          onChange={({ target }) => setText(target.value)}
          placeholder="Type here"
          onKeyUp={() => setUnlearned({ learningKey, pressCount: unlearnedCount + 1 })}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
            event.preventDefault();
            showNextPrompt();
          }}
        />
        <div className="spread">
          <Progress value={progress} label="Typing learned" />
          <button type="button" onClick={showNextPrompt}>
            Next prompt <CornerDownLeft />
          </button>
        </div>
        <div role="status">
          {progress < 1 && unlearnedCount > MAX_UNLEARNED_PRESSES && (
            <Note
              icon={KeyRound}
              tone="unknown"
              title="This typing is not being learned."
              action={
                <Button onClick={() => requestStepUp("Let stillyou learn your typing.")}>
                  Confirm it’s you
                </Button>
              }
            >
              stillyou learns only from a hand that it knows to be yours, as just after an authentication.
            </Note>
          )}
          {progress >= 1 && (
            <Note icon={CircleCheck} tone="owner" title="That is enough for first verdicts.">
              They are wary at first, and get surer the more you type.
            </Note>
          )}
        </div>
      </form>
      <PointingGame progress={mouseProgress} />
    </>
  );
}

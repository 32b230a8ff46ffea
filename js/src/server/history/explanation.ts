import type { Alarm } from "../admin/types.ts";

type Cause = Pick<Alarm, "modality" | "riseSeconds" | "profileAgeDays" | "observed">;

const INPUT_NAMES = { keys: "Typing", mouse: "Mouse movement" };
const OUTCOMES = {
  authentication: "An authentication ended the lock.",
  operator: "An operator ended the lock.",
};

/** Says what raised an alarm. */
export function explainCause({ modality, riseSeconds, profileAgeDays, observed }: Cause): string {
  return joinSentences(
    `${modality ? INPUT_NAMES[modality] : "Input"} did not match the profile.`,
    riseSeconds !== null && `Suspicion rose to the limit in ${formatDuration(riseSeconds)}.`,
    profileAgeDays !== null && `The profile was ${formatDuration(profileAgeDays * 86_400)} old.`,
    observed && "Observe mode was on, so nothing was locked.",
  );
}

/** Says what the person answered to "was that you?". */
export function explainAnswer(wasMe: boolean): string {
  return `The person answered that it was ${wasMe ? "them" : "not them"}.`;
}

/** Says how a latch ended. */
export function explainEnd(endedBy: keyof typeof OUTCOMES): string {
  return OUTCOMES[endedBy];
}

/** Says what raised an alarm, and what followed. */
export function explainAlarm(alarm: Omit<Alarm, "explanation">): string {
  const { locked, endedBy, wasMe } = alarm;
  return joinSentences(
    explainCause(alarm),
    locked && "The session is locked.",
    endedBy !== null && explainEnd(endedBy),
    wasMe !== null
      ? explainAnswer(wasMe)
      : endedBy === "authentication" && "The person has not said whether it was them.",
  );
}

function joinSentences(...sentences: (string | false)[]): string {
  return sentences.filter(Boolean).join(" ");
}

/** Uses the largest unit of which there are at least two. */
function formatDuration(seconds: number): string {
  const units = [
    ["day", 86_400],
    ["hour", 3600],
    ["minute", 60],
  ] as const;
  const [unit, unitSeconds] = units.find(([, length]) => seconds >= 2 * length) ?? ["second", 1];
  const count = Math.max(1, Math.round(seconds / unitSeconds));
  return count.toLocaleString("en-US", { style: "unit", unit, unitDisplay: "long" });
}

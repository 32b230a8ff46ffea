import type { Overview } from "../../../server/admin/types.ts";
import { formatCount } from "../format.ts";
import { assessReadiness } from "../readiness.ts";
import { Icon } from "./icon.tsx";

const RESULTS = {
  pass: { tone: "good", name: "Met", answer: "Yes, on this evidence" },
  pending: { tone: "warning", name: "Undecided", answer: "Too early to say" },
  fail: { tone: "bad", name: "Not met", answer: "Not yet" },
} as const;

/** What enforcement did, and what it would have done where the guards only observed. */
function describeImpact({ totals }: Overview): string {
  const describe = (promptCount: number, lockCount: number) =>
    `caused ${formatCount(promptCount, "prompt")} and ${formatCount(lockCount, "lock")}.`;
  const { challenged, observedChallenges, alarms, observedAlarms } = totals;
  const lockCount = alarms - observedAlarms;
  const sentences = [
    challenged + lockCount > 0 && `Enforcement ${describe(challenged, lockCount)}`,
    observedChallenges + observedAlarms > 0 &&
      `Enforcing for the observed users would have ${describe(observedChallenges, observedAlarms)}`,
  ];
  return (
    sentences.filter(Boolean).join(" ") || "Nobody was prompted or locked in this period, or would have been."
  );
}

/** The answer to "is it safe to enforce?", with the checks behind it. */
export function ReadinessCard({ overview }: { overview: Overview }) {
  const { result, checks } = assessReadiness(overview);
  return (
    <section class="card readiness" aria-label="Is it safe to enforce?">
      <div class="answer" data-tone={RESULTS[result].tone}>
        <h2>
          <small>Is it safe to enforce?</small> {RESULTS[result].answer}
        </h2>
        <p>{describeImpact(overview)}</p>
      </div>
      <ul>
        {checks.map(({ title, result, detail }) => (
          <li key={title} data-tone={RESULTS[result].tone}>
            <span role="img" aria-label={RESULTS[result].name}>
              <Icon name={result} />
            </span>
            <p>
              <strong>{title}</strong> <span class="muted">{detail}</span>
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}

import { useState } from "preact/hooks";
import type { EnforcementSetting, EnforcementState } from "../../../server/admin/types.ts";
import { postAction } from "../api.ts";
import { ConfirmDialog } from "../components/confirm.tsx";
import { Heading, QueryResult, Tag } from "../components/layout.tsx";
import { ReadinessCard } from "../components/readiness-card.tsx";
import { describeEnforcement } from "../format.ts";
import { useQuery } from "../hooks.ts";

type Mode = EnforcementSetting["mode"];

const INITIAL_PERCENTAGE = "10";

const MODES: Record<Mode, { label: string; effect: string }> = {
  observe: {
    label: "Observe",
    effect: "The guards protect nothing: they pass every request, and record what they would have done.",
  },
  percentage: {
    label: "A percentage of users",
    effect: "The guards prompt and lock a fixed group of users, and observe the rest.",
  },
  everybody: { label: "Everybody", effect: "The guards prompt and lock every user." },
  default: { label: "As the app is configured", effect: "The app’s observe option decides." },
};

/** Switches between observing and enforcing, beside the evidence of the last 7 days. */
export function EnforcementView() {
  return (
    <>
      <Heading
        title="Enforcement"
        description="A change needs no deploy. The evidence below is from the last 7 days."
      />
      <QueryResult query={useQuery("overview", { days: 7 })}>
        {(overview) => <ReadinessCard overview={overview} />}
      </QueryResult>
      <QueryResult query={useQuery("enforcement")}>
        {(current) => <EnforcementForm key={JSON.stringify(current)} current={current} />}
      </QueryResult>
    </>
  );
}

function EnforcementForm({ current }: { current: EnforcementState }) {
  const [mode, setMode] = useState(current.mode);
  const [percentage, setPercentage] = useState(
    "percentage" in current ? String(current.percentage) : INITIAL_PERCENTAGE,
  );
  const [isConfirming, setIsConfirming] = useState(false);
  const setting: EnforcementSetting =
    mode === "percentage" ? { mode, percentage: Number(percentage) } : { mode };
  const description = describeEnforcement({ ...setting, defaultMode: current.defaultMode });
  const isChanged = mode !== current.mode || description !== describeEnforcement(current);

  function submitForm(event: SubmitEvent): void {
    event.preventDefault();
    setIsConfirming(isChanged);
  }

  return (
    <>
      <form class="card enforcement" onSubmit={submitForm}>
        <fieldset>
          <legend>Who do the guards apply to?</legend>
          {(Object.keys(MODES) as Mode[]).map((name) => (
            <label key={name}>
              <input type="radio" name="mode" checked={name === mode} onChange={() => setMode(name)} />
              <span>
                <strong>
                  {MODES[name].label} {name === current.mode && <Tag tone="accent">Current</Tag>}
                </strong>
                <span class="muted">{MODES[name].effect}</span>
              </span>
            </label>
          ))}
        </fieldset>
        <div class="row">
          {mode === "percentage" && (
            <label class="row">
              Percentage
              <input
                type="number"
                min={0}
                max={100}
                required
                value={percentage}
                onInput={({ currentTarget }) => setPercentage(currentTarget.value)}
              />
            </label>
          )}
          <button type="submit" class="primary" disabled={!isChanged}>
            Apply…
          </button>
        </div>
      </form>
      {isConfirming && (
        <ConfirmDialog
          label="Apply"
          question={`Switch to “${description}”?`}
          successMessage={`${description}.`}
          action={() => postAction("enforcement", setting)}
          onClose={() => setIsConfirming(false)}
        >
          {MODES[mode].effect} Every server follows within 5 seconds.
        </ConfirmDialog>
      )}
    </>
  );
}

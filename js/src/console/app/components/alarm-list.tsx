import { useContext } from "preact/hooks";
import type { Alarm, AlarmLabel } from "../../../server/admin/types.ts";
import { postAction } from "../api.ts";
import { RefreshContext, useAction } from "../hooks.ts";
import { UnlockButton } from "./confirm.tsx";
import { Tag, Time, UserLink } from "./layout.tsx";

const LABELS: [AlarmLabel, string][] = [
  ["true", "True alarm"],
  ["false", "False alarm"],
];

/** Alarms with their explanations, labels and, while they lock, an unlock button. */
export function AlarmList({ alarms }: { alarms: Alarm[] }) {
  return (
    <ul class="alarms">
      {alarms.map((alarm) => (
        <AlarmItem key={alarm.id} alarm={alarm} />
      ))}
    </ul>
  );
}

function AlarmItem({ alarm }: { alarm: Alarm }) {
  const { refresh } = useContext(RefreshContext);
  const { runAction, isBusy, error } = useAction();

  async function toggleLabel(clicked: AlarmLabel, name: string): Promise<void> {
    const label = clicked === alarm.label ? null : clicked;
    await postAction("label-alarm", { alarmId: alarm.id, label });
    refresh(label ? `Labelled as a ${name.toLowerCase()}.` : "Label removed.");
  }

  return (
    <li>
      <div>
        <div class="row">
          {alarm.userId === null ? <strong>Unidentified user</strong> : <UserLink userId={alarm.userId} />}
          <span class="muted">
            <Time value={alarm.at} />
          </span>
          <AlarmStatus alarm={alarm} />
          {alarm.wasMe !== null && <Tag>{alarm.wasMe ? "“That was me”" : "“That was not me”"}</Tag>}
        </div>
        <p>{alarm.explanation}</p>
        {error && (
          <p class="error" role="alert">
            {error}
          </p>
        )}
      </div>
      <div class="row">
        {alarm.locked && alarm.userId !== null && <UnlockButton userId={alarm.userId} />}
        <fieldset class="segments" aria-label="Label">
          {LABELS.map(([label, name]) => (
            <button
              key={label}
              type="button"
              aria-pressed={label === alarm.label}
              aria-disabled={isBusy}
              onClick={() => runAction(() => toggleLabel(label, name))}
            >
              {name}
            </button>
          ))}
        </fieldset>
      </div>
    </li>
  );
}

function AlarmStatus({ alarm: { observed, locked } }: { alarm: Alarm }) {
  if (observed) return <Tag tone="warning">Observed only</Tag>;
  return locked ? <Tag tone="bad">Locked</Tag> : <Tag>Ended</Tag>;
}

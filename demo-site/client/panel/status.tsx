import { CircleHelp, ShieldAlert, ShieldCheck, Sprout } from "lucide-react";
import type { State, Status } from "stillyou";
import { HEADLINES, REASONS } from "../lib/labels.ts";
import type { Snapshot } from "../lib/snapshot.ts";
import { SuspicionChart } from "./suspicion-chart.tsx";

const ICONS = { learning: Sprout, owner: ShieldCheck, unknown: CircleHelp, intruder: ShieldAlert };

/** The status in brief, for narrow screens where the panel is out of sight. */
export function StatusPill({ status, isSimulated }: { status: Status; isSimulated?: boolean }) {
  return (
    <span className="tag status-pill" data-tone={status}>
      {isSimulated && "Sandbox: "}
      {HEADLINES[status]}
    </span>
  );
}

/** The status and the chart beside a takeover, for layouts that have no panel next to it. */
export function InlineStatus({ snapshot }: { snapshot: Snapshot | undefined }) {
  return (
    <div className="inline-status">
      {snapshot && (
        <>
          <StatusPill status={snapshot.state.status} />
          <SuspicionChart snapshot={snapshot} />
        </>
      )}
    </div>
  );
}

/** The status and its reason, in words and as the API gives them. */
export function StatusCard({
  state: { status, reason },
  isSimulated,
}: {
  state: State;
  isSimulated: boolean;
}) {
  const Icon = ICONS[status];
  return (
    <div className="status" data-tone={status} role="status" aria-label="Status">
      <span className="badge">
        <Icon />
      </span>
      <div>
        <p className="eyebrow">{isSimulated ? "Simulated stranger" : "Your session, live"}</p>
        <h2>{HEADLINES[status]}</h2>
      </div>
      <code>{status}</code>
      <p className="reason">{REASONS[reason]}</p>
    </div>
  );
}

import { AlarmList } from "../components/alarm-list.tsx";
import { EmptyState, FilterLinks, Heading, type ViewProps } from "../components/layout.tsx";
import { PagedList } from "../components/paged-list.tsx";

const LABEL_FILTERS: [string, string][] = [
  ["", "All"],
  ["none", "Unlabelled"],
  ["true", "True"],
  ["false", "False"],
];

/** Every alarm, newest first. */
export function AlarmsView({ parameters }: ViewProps) {
  const label = parameters.get("label") ?? "";
  const emptyState = (
    <EmptyState title={label ? "No alarms match this filter" : "No alarms"}>
      An alarm is raised when a session’s typing or pointing stops matching its user.
    </EmptyState>
  );
  return (
    <>
      <Heading
        title="Alarms"
        description="Label an alarm true if it was somebody else, and false if it was the owner."
      >
        <FilterLinks
          label="Filter by label"
          view="alarms"
          name="label"
          value={label}
          options={LABEL_FILTERS}
        />
      </Heading>
      <div class="card">
        <PagedList route="alarms" filter={{ label }} emptyState={emptyState}>
          {(alarms) => <AlarmList alarms={alarms} />}
        </PagedList>
      </div>
    </>
  );
}

/** The alarms whose latch is still in force. */
export function LocksView() {
  return (
    <>
      <Heading
        title="Locked sessions"
        description="A lock ends when its user authenticates again, or when you unlock them."
      />
      <div class="card">
        <PagedList route="locks" emptyState={<EmptyState title="Nobody is locked out" />}>
          {(alarms) => <AlarmList alarms={alarms} />}
        </PagedList>
      </div>
    </>
  );
}

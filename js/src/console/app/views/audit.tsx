import type { AuditAction, AuditEntry } from "../../../server/admin/types.ts";
import { EmptyState, Heading, Time, UserLink } from "../components/layout.tsx";
import { PagedList } from "../components/paged-list.tsx";
import { Table } from "../components/table.tsx";

const ACTION_NAMES: Record<AuditAction, string> = {
  unlock: "Unlocked",
  "forget-device": "Forgot a device",
  "revoke-devices": "Forgot all devices",
  reset: "Reset the profile",
  export: "Exported data",
  delete: "Deleted data",
  "label-alarm": "Labelled an alarm",
  "set-enforcement": "Changed enforcement",
};

function renderUser({ userId, userTag }: AuditEntry) {
  if (userId !== null) return <UserLink userId={userId} />;
  return userTag ? <span title={userTag}>Deleted user</span> : "–";
}

/** Every action of an operator or the app, newest first. */
export function AuditView() {
  const emptyState = (
    <EmptyState title="Nothing has been done yet">
      Each unlock, label, export and deletion is listed here.
    </EmptyState>
  );
  return (
    <>
      <Heading title="Audit log" description="What operators and the app did, newest first." />
      <div class="card">
        <PagedList route="audit" emptyState={emptyState}>
          {(entries) => (
            <Table
              rows={entries}
              columns={[
                { header: "Time", renderCell: ({ at }) => <Time value={at} /> },
                { header: "Operator", renderCell: ({ operator }) => <bdi>{operator}</bdi> },
                { header: "Action", renderCell: ({ action }) => ACTION_NAMES[action] },
                { header: "User", renderCell: renderUser },
                { header: "Detail", renderCell: ({ detail }) => detail ?? "–" },
              ]}
            />
          )}
        </PagedList>
      </div>
    </>
  );
}

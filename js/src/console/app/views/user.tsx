import type { Device, SessionSummary, UserDetail } from "../../../server/admin/types.ts";
import { postAction } from "../api.ts";
import { AlarmList } from "../components/alarm-list.tsx";
import { ConfirmButton } from "../components/confirm.tsx";
import {
  Card,
  EmptyState,
  Heading,
  QueryResult,
  Tag,
  Time,
  type Tone,
  type ViewProps,
} from "../components/layout.tsx";
import { PagedList } from "../components/paged-list.tsx";
import { Table } from "../components/table.tsx";
import { describeReason, formatPercent } from "../format.ts";
import { useQuery } from "../hooks.ts";
import { UserActions } from "./user-actions.tsx";

const STATUS_TONES: Record<SessionSummary["status"], Tone> = {
  learning: "accent",
  owner: "good",
  unknown: "neutral",
  intruder: "bad",
};

const abbreviateId = (id: string) => id.slice(0, 8);

/** One user: enrollment, devices, alarms, sessions and timeline. */
export function UserView({ parameters }: ViewProps) {
  const userId = parameters.get("id") ?? "";
  const query = useQuery("user", { userId });
  const { data: user } = query;
  return (
    <>
      <Heading title={userId || "User"} description={user && <UserTags user={user} />}>
        {user && <UserActions user={user} />}
      </Heading>
      {query.error?.status === 404 ? (
        <EmptyState title="stillyou holds nothing on this user">
          Check the id, or <a href="#users">search the users</a>.
        </EmptyState>
      ) : (
        <QueryResult query={query}>{(user) => <UserSections user={user} />}</QueryResult>
      )}
    </>
  );
}

function UserTags({ user: { locked, enforced } }: { user: UserDetail }) {
  return (
    <span class="row">
      {locked ? <Tag tone="bad">Locked</Tag> : <Tag tone="good">Not locked</Tag>}
      {enforced !== null && <Tag>{enforced ? "Enforced" : "Observed only"}</Tag>}
    </span>
  );
}

function UserSections({ user }: { user: UserDetail }) {
  const { userId } = user;
  return (
    <div class="user">
      <div class="stack">
        <Card title="Alarms">
          <PagedList
            route="alarms"
            filter={{ userId }}
            pageSize={5}
            emptyState={<EmptyState title="No alarms" />}
          >
            {(alarms) => <AlarmList alarms={alarms} />}
          </PagedList>
        </Card>
        <Devices user={user} />
        <Sessions sessions={user.sessions} />
      </div>
      <div class="stack">
        <Enrollment user={user} />
        <Card title="Timeline">
          <PagedList
            route="timeline"
            filter={{ userId }}
            pageSize={10}
            emptyState={<EmptyState title="No history" />}
          >
            {(entries) => (
              <ol class="timeline">
                {entries.map(({ id, at, type, description }) => (
                  <li key={id} data-tone={type === "alarm" ? "bad" : "neutral"}>
                    <Time value={at} /> {description}
                  </li>
                ))}
              </ol>
            )}
          </PagedList>
        </Card>
      </div>
    </div>
  );
}

function Enrollment({ user: { summary, profile } }: { user: UserDetail }) {
  const progress = { Keys: summary?.keysProgress ?? null, Mouse: summary?.mouseProgress ?? null };
  const times = {
    "First seen": summary?.firstSeenAt,
    Enrolled: summary?.enrolledAt,
    "Profile updated": profile?.updatedAt,
    "Profile expires": profile?.expiresAt,
  };
  return (
    <Card title="Enrollment">
      <ul class="reasons">
        {Object.entries(progress).map(([modality, value]) => (
          <li key={modality}>
            <span>{modality}</span> <b>{formatPercent(value)}</b>
            <progress value={value ?? 0} aria-hidden="true" />
          </li>
        ))}
      </ul>
      <dl class="facts">
        {Object.entries(times).map(([label, time]) => (
          <div key={label}>
            <dt class="muted">{label}</dt>
            <dd>
              <Time value={time ?? null} />
            </dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}

function Devices({ user: { userId, devices } }: { user: UserDetail }) {
  const renderForgetButton = ({ id }: Device) => (
    <ConfirmButton
      label="Forget"
      question={`Forget device ${abbreviateId(id)} of ${userId}?`}
      successMessage="The device was forgotten."
      isDestructive
      action={() => postAction("forget-device", { userId, deviceId: id })}
    >
      That browser gets no profile, and is not recognized, until the user authenticates in it again.
    </ConfirmButton>
  );
  return (
    <Card title="Devices">
      {devices.length ? (
        <Table
          rows={devices}
          columns={[
            {
              header: "Key",
              renderCell: ({ id, locked }) => (
                <>
                  <code title={id}>{abbreviateId(id)}</code> {locked && <Tag tone="bad">Locked</Tag>}
                </>
              ),
            },
            { header: "Origin", renderCell: ({ origin }) => origin },
            {
              header: "Authenticated",
              renderCell: ({ authenticatedAt }) => <Time value={authenticatedAt} />,
            },
            { header: "Action", renderCell: renderForgetButton },
          ]}
        />
      ) : (
        <EmptyState title="No known devices" />
      )}
    </Card>
  );
}

function Sessions({ sessions }: { sessions: SessionSummary[] }) {
  return (
    <Card title="Recent sessions">
      {sessions.length ? (
        <Table
          rows={sessions}
          columns={[
            {
              header: "Session",
              renderCell: ({ sessionTag }) => <code title={sessionTag}>{abbreviateId(sessionTag)}</code>,
            },
            { header: "Status", renderCell: ({ status }) => <Tag tone={STATUS_TONES[status]}>{status}</Tag> },
            { header: "Reason", renderCell: ({ reason }) => describeReason(reason) },
            { header: "Last decision", renderCell: ({ decidedAt }) => <Time value={decidedAt} /> },
          ]}
        />
      ) : (
        <EmptyState title="No sessions" />
      )}
    </Card>
  );
}

import type { ComponentChildren } from "preact";
import type { Overview, Statistics } from "../../../server/admin/types.ts";
import { BarChart, type Series } from "../components/chart.tsx";
import {
  Card,
  EmptyState,
  FilterLinks,
  Heading,
  QueryResult,
  type ViewProps,
} from "../components/layout.tsx";
import { ReadinessCard } from "../components/readiness-card.tsx";
import { describeReason, divide, formatCount, formatNumber, formatPercent, formatRate } from "../format.ts";
import { useQuery } from "../hooks.ts";
import { countUnlabelledAlarms } from "../readiness.ts";

const PERIODS: [string, string][] = [
  ["1", "24 hours"],
  ["7", "7 days"],
  ["30", "30 days"],
  ["90", "90 days"],
];

const REQUEST_SERIES: Series[] = [
  { label: "Recognized", tone: "good", getValue: (period) => period.passedByRecognition },
  { label: "Just authenticated", tone: "neutral", getValue: (period) => period.passedByAuthentication },
  { label: "Would be prompted", tone: "warning", getValue: (period) => period.observedChallenges },
  { label: "Prompted", tone: "bad", getValue: (period) => period.challenged },
];

const divideByActiveHours = (getCount: (period: Statistics) => number) => (period: Statistics) =>
  divide(getCount(period), period.activeHours) ?? 0;

const ALARM_SERIES: Series[] = [
  { label: "False", tone: "warning", getValue: divideByActiveHours((period) => period.falseAlarms) },
  { label: "Unlabelled", tone: "neutral", getValue: divideByActiveHours(countUnlabelledAlarms) },
  { label: "True", tone: "bad", getValue: divideByActiveHours((period) => period.trueAlarms) },
];

const ENROLLMENT_SERIES: Series[] = [
  { label: "Newly enrolled", tone: "accent", getValue: (period) => period.enrollments },
];
const AUTOMATION_SERIES: Series[] = [
  { label: "Sessions", tone: "accent", getValue: (period) => period.automatedSessions },
];

/** The deployment's figures over a period. */
export function OverviewView({ parameters }: ViewProps) {
  const days = parameters.get("days") ?? "7";
  return (
    <>
      <Heading title="Overview">
        <FilterLinks label="Period" view="overview" name="days" value={days} options={PERIODS} />
      </Heading>
      <QueryResult query={useQuery("overview", { days })}>
        {(overview) => (
          <>
            {overview.userCount === 0 && (
              <p class="notice">
                No user has been seen yet. Figures appear once a signed-in page calls <code>start()</code>.
              </p>
            )}
            <ReadinessCard overview={overview} />
            <Figures overview={overview} />
            <Charts overview={overview} />
          </>
        )}
      </QueryResult>
    </>
  );
}

function Figure({ label, value, children }: { label: string; value: string; children: ComponentChildren }) {
  return (
    <div class="card">
      <dt>{label}</dt>
      <dd class="value">{value}</dd>
      <dd class="muted">{children}</dd>
    </div>
  );
}

function Figures({ overview }: { overview: Overview }) {
  const { totals, configuredFalseAlarmsPerHour: configuredRate } = overview;
  return (
    <dl class="figures">
      <Figure label="Users enrolled" value={formatNumber(overview.enrolledUserCount)}>
        of {formatCount(overview.userCount, "user")} seen
      </Figure>
      <Figure label="Passed with no prompt" value={formatPercent(overview.promptFreeShare)}>
        of {formatNumber(totals.sensitiveRequests - totals.passedByAuthentication)} with no fresh
        authentication
      </Figure>
      <Figure label="Alarms per active hour" value={formatRate(overview.alarmsPerHour)}>
        <a href="#alarms">{formatCount(totals.alarms, "alarm")}</a>,{" "}
        <a href="#locks">{formatNumber(overview.lockCount)} locked now</a>
      </Figure>
      <Figure label="False alarms per active hour" value={formatRate(overview.measuredFalseAlarmsPerHour)}>
        {configuredRate === null
          ? "No activity yet"
          : `measured, against ${formatNumber(configuredRate)} configured`}
      </Figure>
    </dl>
  );
}

function Charts({ overview }: { overview: Overview }) {
  const { configuredFalseAlarmsPerHour: configuredRate, totals } = overview;
  return (
    <div class="charts">
      <Card title="Sensitive requests">
        <BarChart
          overview={overview}
          series={REQUEST_SERIES}
          emptyTitle="No sensitive requests in this period"
        />
      </Card>
      <Card title="Why a prompt was needed">
        <ReasonList reasons={overview.challengeReasons} />
      </Card>
      <Card title="Alarms per active hour">
        <BarChart
          overview={overview}
          series={ALARM_SERIES}
          reference={configuredRate === null ? undefined : { label: "Configured", value: configuredRate }}
          emptyTitle={totals.alarms ? "Too little active time for a rate" : "No alarms in this period"}
        />
      </Card>
      <Card title="Enrollments">
        <BarChart
          overview={overview}
          series={ENROLLMENT_SERIES}
          emptyTitle="Nobody enrolled in this period"
        />
      </Card>
      <Card title="Input that no hand made">
        <BarChart
          overview={overview}
          series={AUTOMATION_SERIES}
          emptyTitle="No such sessions in this period"
        />
      </Card>
    </div>
  );
}

function ReasonList({ reasons }: { reasons: Overview["challengeReasons"] }) {
  const total = reasons.reduce((sum, { count }) => sum + count, 0);
  if (!total) return <EmptyState title="No prompts in this period" />;
  return (
    <ul class="reasons">
      {reasons.map(({ reason, count }) => (
        <li key={reason}>
          <span title={reason}>{describeReason(reason)}</span> <b>{formatNumber(count)}</b>
          <progress value={count} max={total} aria-hidden="true" />
        </li>
      ))}
    </ul>
  );
}

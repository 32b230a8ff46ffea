import type { CounterName, CounterSum, Counters } from "../history/counters.ts";
import { DAY_MS, HOUR_MS } from "../limits.ts";
import { formatTime } from "../time.ts";
import type { Overview, Statistics } from "./types.ts";

type PeriodOverview = Omit<Overview, "userCount" | "enrolledUserCount" | "lockCount" | "enforcement">;

const MAX_HOURLY_DAYS = 2;
const REASON_PREFIX = "reason:";
const EMPTY_STATISTICS: Statistics = {
  sensitiveRequests: 0,
  passedByRecognition: 0,
  passedByAuthentication: 0,
  challenged: 0,
  observedChallenges: 0,
  activeHours: 0,
  alarms: 0,
  observedAlarms: 0,
  falseAlarms: 0,
  trueAlarms: 0,
  monitoredSessions: 0,
  automatedSessions: 0,
  enrollments: 0,
};

/** The part of the overview that covers the last `days` days, of which the current interval is the last. */
export async function summarizePeriod(
  counters: Counters,
  days: number,
  now: number,
): Promise<PeriodOverview> {
  const interval = days <= MAX_HOURLY_DAYS ? "hour" : "day";
  const intervalMs = interval === "hour" ? HOUR_MS : DAY_MS;
  const bucketCount = (days * DAY_MS) / intervalMs;
  const firstBucket = Math.floor(now / intervalMs) - bucketCount + 1;
  const sums = await counters.readSums(firstBucket * intervalMs, intervalMs);

  const sumsByBucket = Map.groupBy(sums, ({ bucket }) => bucket);
  const series = Array.from({ length: bucketCount }, (_, index) => ({
    start: formatTime((firstBucket + index) * intervalMs),
    ...toStatistics(sumByName(sumsByBucket.get(firstBucket + index) ?? [])),
  }));
  const totalsByName = sumByName(sums.filter(({ bucket }) => bucket < firstBucket + bucketCount));
  const totals = toStatistics(totalsByName);
  return {
    from: formatTime(firstBucket * intervalMs),
    to: formatTime(now),
    interval,
    series,
    totals,
    challengeReasons: [...totalsByName]
      .filter(([name]) => name.startsWith(REASON_PREFIX))
      .map(([name, count]) => ({ reason: name.slice(REASON_PREFIX.length), count }))
      .sort((first, second) => second.count - first.count),
    promptFreeShare: divide(
      totals.passedByRecognition,
      totals.sensitiveRequests - totals.passedByAuthentication,
    ),
    alarmsPerHour: divide(totals.alarms, totals.activeHours),
    measuredFalseAlarmsPerHour: divide(totals.falseAlarms, totals.activeHours),
    configuredFalseAlarmsPerHour: divide(
      totalsByName.get("expectedFalseAlarms"),
      totalsByName.get("configuredHours"),
    ),
  };
}

function sumByName(sums: CounterSum[]): Map<CounterName, number> {
  const totals = new Map<CounterName, number>();
  for (const { name, value } of sums) totals.set(name, (totals.get(name) ?? 0) + value);
  return totals;
}

function toStatistics(totals: Map<CounterName, number>): Statistics {
  const statistics = { ...EMPTY_STATISTICS };
  for (const name of Object.keys(statistics) as (keyof Statistics)[])
    statistics[name] = totals.get(name) ?? 0;
  return statistics;
}

function divide(numerator = 0, denominator = 0): number | null {
  return denominator > 0 ? numerator / denominator : null;
}

import type { Overview, Statistics } from "../../server/admin/types.ts";
import { formatCount, formatNumber, formatPercent } from "./format.ts";

/** The sample must be large enough to expect this many false alarms at the configured rate. */
const MIN_EXPECTED_FALSE_ALARMS = 10;
const MIN_SENSITIVE_REQUESTS = 100;
/** The page's default, for a period in which no page reported its own. */
const DEFAULT_FALSE_ALARMS_PER_HOUR = 0.25;
/** How far the measured false-alarm rate may exceed the configured one. */
const FALSE_ALARM_TOLERANCE = 2;
const MIN_PROMPT_FREE_SHARE = 0.5;

/** `pending` means that more data or more labels could still decide it either way. */
export type CheckResult = "pass" | "pending" | "fail";

/** One condition for enforcing. */
export interface ReadinessCheck {
  title: string;
  result: CheckResult;
  detail: string;
}

/** The alarms that have neither a label nor an answer to "was that you?". */
export function countUnlabelledAlarms({ alarms, falseAlarms, trueAlarms }: Statistics): number {
  return Math.max(alarms - falseAlarms - trueAlarms, 0);
}

/** Answers "is it safe to enforce?". The overall `result` is the worst of the checks. */
export function assessReadiness(overview: Overview): { result: CheckResult; checks: ReadinessCheck[] } {
  const configuredRate = overview.configuredFalseAlarmsPerHour ?? DEFAULT_FALSE_ALARMS_PER_HOUR;
  const sample = checkSampleSize(overview, configuredRate);
  const measurements = [checkFalseAlarms(overview, configuredRate), checkPrompts(overview)];
  // A rate from a small sample neither passes nor fails.
  const checks = [
    sample,
    ...measurements.map((check) => (sample.result === "pass" ? check : { ...check, result: sample.result })),
  ];
  const result = (["fail", "pending"] as const).find((worst) =>
    checks.some((check) => check.result === worst),
  );
  return { result: result ?? "pass", checks };
}

function checkSampleSize({ totals }: Overview, configuredRate: number): ReadinessCheck {
  const minHours = MIN_EXPECTED_FALSE_ALARMS / configuredRate;
  const isEnough = totals.activeHours >= minHours && totals.sensitiveRequests >= MIN_SENSITIVE_REQUESTS;
  const hours = `${formatCount(totals.activeHours, "active hour")} (${formatNumber(minHours)} needed)`;
  const requests = `${formatCount(totals.sensitiveRequests, "request")} (${MIN_SENSITIVE_REQUESTS} needed)`;
  return {
    title: "Enough data",
    result: isEnough ? "pass" : "pending",
    detail: `${hours} and ${requests}`,
  };
}

function checkFalseAlarms({ totals }: Overview, configuredRate: number): ReadinessCheck {
  const { falseAlarms, activeHours } = totals;
  const unlabelledCount = countUnlabelledAlarms(totals);
  const maxFalseAlarms = Math.floor(FALSE_ALARM_TOLERANCE * configuredRate * activeHours);
  const passesIfAllFalse = falseAlarms + unlabelledCount <= maxFalseAlarms;
  const counts = `${formatCount(falseAlarms, "false alarm")} and ${formatNumber(unlabelledCount)} unlabelled`;
  return {
    title: "Owners are rarely locked out",
    result: falseAlarms > maxFalseAlarms ? "fail" : passesIfAllFalse ? "pass" : "pending",
    detail: `${counts} (at most ${formatNumber(maxFalseAlarms)} may be false)`,
  };
}

function checkPrompts({ promptFreeShare }: Overview): ReadinessCheck {
  const title = "Most requests need no prompt";
  if (promptFreeShare === null) {
    return { title, result: "pending", detail: "No request has depended on recognition yet" };
  }
  return {
    title,
    result: promptFreeShare >= MIN_PROMPT_FREE_SHARE ? "pass" : "fail",
    detail: `${formatPercent(promptFreeShare)} passed on recognition (${formatPercent(MIN_PROMPT_FREE_SHARE)} needed)`,
  };
}

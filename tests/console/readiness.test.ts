import { expect, test } from "vitest";
import { divide, formatCount, formatPercent } from "../../js/src/console/app/format.ts";
import { assessReadiness } from "../../js/src/console/app/readiness.ts";
import type { Overview, Statistics } from "../../js/src/server/admin/types.ts";

/** 100 active hours at a configured 0.25 an hour allow 50 false alarms. */
function assessTotals(totals: Partial<Statistics>, promptFreeShare: number | null = 0.8) {
  const defaults = { activeHours: 100, sensitiveRequests: 100, alarms: 0, falseAlarms: 0, trueAlarms: 0 };
  const overview = {
    totals: { ...defaults, ...totals },
    promptFreeShare,
    configuredFalseAlarmsPerHour: 0.25,
  };
  return assessReadiness(overview as Overview).result;
}

test.for([
  ["no alarms", {}, "pass"],
  ["the most unlabelled alarms that could all be false", { alarms: 50 }, "pass"],
  ["one more unlabelled alarm", { alarms: 51 }, "pending"],
  ["many alarms, mostly true", { alarms: 90, trueAlarms: 40 }, "pass"],
  ["too many false alarms", { alarms: 51, falseAlarms: 51 }, "fail"],
  ["too few hours", { activeHours: 39 }, "pending"],
  ["too few requests", { sensitiveRequests: 99 }, "pending"],
  ["a false alarm in the first minutes", { activeHours: 0.1, alarms: 1, falseAlarms: 1 }, "pending"],
] as const)("the answer for %s", ([, totals, expected]) => {
  expect(assessTotals(totals)).toBe(expected);
});

test("the answer depends on the share of requests with no prompt", () => {
  expect([0.5, 0.49, null].map((share) => assessTotals({}, share))).toEqual(["pass", "fail", "pending"]);
});

test("figures never round up to 100%, and have no value without a denominator", () => {
  expect([0.999, 0.29, 1, divide(1, 0)].map(formatPercent)).toEqual(["99%", "29%", "100%", "–"]);
  expect([1, 0.254, 1234.5].map((count) => formatCount(count, "hour"))).toEqual([
    "1 hour",
    "0.25 hours",
    "1,235 hours",
  ]);
});

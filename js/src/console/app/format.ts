import type { EnforcementState } from "../../server/admin/types.ts";

const LOCALE = "en-US";
const MISSING = "–";

/** A count or a number of hours, rounded to a whole number from 10 up. */
export function formatNumber(value: number): string {
  return value.toLocaleString(
    LOCALE,
    value < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 },
  );
}

/** A rate, or a dash if it is null. */
export const formatRate = (rate: number | null) => (rate === null ? MISSING : formatNumber(rate));

/** A share from 0 to 1 as a percentage, or a dash if it is null. It rounds down, so that only 1 is 100%. */
export const formatPercent = (share: number | null) =>
  share === null ? MISSING : `${Math.floor(share * 100 + 1e-9)}%`;

/** A number with its noun, such as "1 alarm" or "2 alarms". */
export function formatCount(count: number, noun: string): string {
  const text = formatNumber(count);
  return `${text} ${noun}${text === "1" ? "" : "s"}`;
}

/** A date and time in the operator's time zone. */
export function formatDateTime(isoTime: string): string {
  return new Date(isoTime).toLocaleString(LOCALE, {
    dateStyle: "medium",
    timeStyle: "short",
    hourCycle: "h23",
  });
}

/** The label of a period of the overview. A day is a UTC day, and an hour is in the operator's time zone. */
export function formatPeriod(isoTime: string, interval: "hour" | "day"): string {
  const options: Intl.DateTimeFormatOptions =
    interval === "day"
      ? { month: "short", day: "numeric", timeZone: "UTC" }
      : { weekday: "short", hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
  return new Date(isoTime).toLocaleString(LOCALE, options);
}

/** The ratio, or null if `denominator` is 0. */
export const divide = (numerator: number, denominator: number) =>
  denominator > 0 ? numerator / denominator : null;

/** The enforcement that is in effect, as a short phrase. */
export function describeEnforcement(state: EnforcementState): string {
  if (state.mode === "percentage") return `Enforcing for ${state.percentage}% of users`;
  const phrases = {
    observe: "Observing only",
    everybody: "Enforcing for everybody",
    "per-user": "The app decides per user",
  };
  return phrases[state.mode === "default" ? state.defaultMode : state.mode];
}

const REASONS = new Map([
  ["learning", "Still enrolling"],
  ["idle", "No recent input"],
  ["too-little-evidence", "Too little input to tell"],
  ["alarm", "After an alarm"],
  ["recognized", "Recognized"],
  ["candidate", "New way of typing, unconfirmed"],
  ["unsupported-input", "Touch, pen or input method"],
  ["automated-input", "Input that no hand made"],
  ["no-proof", "Request had no proof"],
  ["silence", "No recent decision"],
  ["high-suspicion", "Suspicion was rising"],
  ["authenticated", "Just authenticated"],
  ["unlocked", "Unlocked by an operator"],
  ["other", "Other"],
  ["needs-authentication", "Unknown browser"],
  ["storage-unavailable", "Browser storage blocked"],
  ["signed-out", "Signed out"],
  ["store-failure", "Database outage"],
]);

/** A reason code in words. A code with no entry is shown as it is. */
export const describeReason = (reason: string) => REASONS.get(reason) ?? reason;

import type { Reason, Status } from "stillyou";

/** Each status as a headline. */
export const HEADLINES: Record<Status, string> = {
  learning: "Getting to know you",
  owner: "Still you",
  unknown: "Not sure yet",
  intruder: "Someone else",
};

/** Each reason as a sentence for the visitor. */
export const REASONS: Record<Reason, string> = {
  learning: "The profile is still too thin for a verdict.",
  recognized: "This input matches your profile.",
  alarm: "Suspicion passed the limit. This is not how you type and point.",
  idle: "Nobody has typed or pointed for a while.",
  "too-little-evidence": "The evidence so far speaks clearly for nobody. More typing will tell.",
  "unsupported-input": "Touch, pens and input methods have no timing to go by.",
  "automated-input": "No hand made this input. A script, a macro or a scanner is neither scored nor learned.",
  candidate: "This matches a new way of typing, which a later authentication must confirm.",
  "needs-authentication": "This browser's key is not bound to the session. Confirm that it is you.",
  "storage-unavailable": "This browser would not keep its key. Confirm that it is you.",
  "signed-out": "Nobody is signed in.",
  "backend-unreachable": "The server has not answered yet.",
  "profile-unreadable": "The stored profile cannot be read.",
  "engine-failed": "The engine failed, and has stopped listening.",
  stopped: "Watching has stopped.",
};

/** A time of day, with seconds. */
export function formatTime(timeMs: number): string {
  return new Date(timeMs).toLocaleTimeString("en-GB");
}

/** An amount in dollars. */
export function formatMoney(cents: number): string {
  return (cents / 100).toLocaleString("en-US", { style: "currency", currency: "USD" });
}

import { MINUTE_MS } from "../limits.ts";
import { Refusal, type RefusalCode } from "../refusal.ts";
import { StoreError } from "../store/error.ts";
import type { GetTime } from "../time.ts";

/** Who seems to be at the keyboard. */
export type Status = "learning" | "owner" | "unknown" | "intruder";

/** One of the two guards. */
export type Guard = "requireOwner" | "rejectIntruder";

/** What happened, without when and to whom. */
export type EventDetail =
  /** A session's status changed, or an alarm was raised again in observe mode. */
  | { type: "status"; status: Status; previous: Status; reason: string }
  /** A guard refused a request. In observe mode it would have. */
  | { type: "challenge"; guard: Guard; status: Status; reason: string }
  /** A message or a proof was refused. */
  | { type: "refusal"; code: RefusalCode; message: string }
  /** The store failed. */
  | { type: "store-failure"; error: StoreError }
  /** The app seems to supply `authenticatedAt` wrongly, or a webhook was not delivered. */
  | {
      type: "warning";
      code: "authenticated_at_advancing" | "authenticated_at_invalid" | "webhook_failed";
      message: string;
    };

/** What `onEvent` receives. */
export type StillYouEvent = EventDetail & {
  at: Date;
  /** As `identify` gave them. Null where nobody is known to be signed in. An operator's action has no `sessionId`. */
  userId: string | null;
  sessionId: string | null;
  /** An opaque name for the session. Log this one if `sessionId` would let a reader sign in. */
  sessionTag: string | null;
  /** Whether this user is in observe mode. */
  observe: boolean;
};

/** The session that an event is about. */
export interface EventSubject {
  readonly userId: string;
  readonly sessionTag: string;
  readonly sessionId?: string;
  readonly observe?: boolean;
}

/** Reports an event. It never throws. */
export type Emit = (subject: EventSubject | null, detail: EventDetail) => void;

/** Passes events to `onEvent`, and never rejects. Warnings also go to the console, as do failures with no listener. */
export function createEventDispatcher(
  onEvent: ((event: StillYouEvent) => unknown) | undefined,
  getTime: GetTime,
): (...event: Parameters<Emit>) => Promise<void> {
  const loggedAt = new Map<string, number>();
  const shouldLog = (topic: string) => {
    if (getTime() - (loggedAt.get(topic) ?? -Infinity) < MINUTE_MS) return false;
    loggedAt.set(topic, getTime());
    return true;
  };

  return async (subject, detail) => {
    if (detail.type === "warning" && shouldLog(detail.code)) console.warn(`stillyou: ${detail.message}`);
    if (detail.type === "store-failure" && !onEvent && shouldLog(detail.type))
      console.error("stillyou:", detail.error);
    try {
      await onEvent?.({
        ...detail,
        at: new Date(getTime()),
        userId: subject?.userId ?? null,
        sessionId: subject?.sessionId ?? null,
        sessionTag: subject?.sessionTag ?? null,
        observe: subject?.observe ?? false,
      });
    } catch (error) {
      if (shouldLog("onEvent")) console.error("stillyou: onEvent threw.", error);
    }
  };
}

/** Emits a refusal or a store failure, and returns it as a Refusal. Any other error is the app's, and is rethrown. */
export function reportError(emit: Emit, subject: EventSubject | null, error: unknown): Refusal {
  if (error instanceof StoreError) {
    emit(subject, { type: "store-failure", error });
    return new Refusal("unavailable", error.message);
  }
  if (!(error instanceof Refusal)) throw error;
  emit(subject, { type: "refusal", code: error.code, message: error.message });
  return error;
}

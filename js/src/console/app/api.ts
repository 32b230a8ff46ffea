import type {
  Alarm,
  AlarmLabel,
  AuditEntry,
  EnforcementSetting,
  EnforcementState,
  Overview,
  Page,
  TimelineEntry,
  UserDetail,
  UserSummary,
} from "../../server/admin/types.ts";

const TIMEOUT_MS = 20_000;

/** The response of each GET route. */
export interface Queries {
  overview: Overview;
  alarms: Page<Alarm>;
  locks: Page<Alarm>;
  users: Page<UserSummary>;
  user: UserDetail;
  timeline: Page<TimelineEntry>;
  audit: Page<AuditEntry>;
  enforcement: EnforcementState;
}

/** The request body of each POST route. */
export interface Actions {
  enforcement: EnforcementSetting;
  "label-alarm": { alarmId: string; label: AlarmLabel | null };
  unlock: { userId: string };
  "forget-device": { userId: string; deviceId: string };
  reset: { userId: string };
  export: { userId: string };
  delete: { userId: string };
}

/** A failed request. Its message is written for the operator. */
export class ApiError extends Error {
  /** The HTTP status, or 0 if no response arrived. */
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Encodes `parameters` as a query string, without those that are undefined or empty. */
export function toQueryString(parameters: Record<string, string | number | undefined>): string {
  const entries = Object.entries(parameters).flatMap(([name, value]) =>
    value ? [[name, String(value)]] : [],
  );
  return entries.length ? `?${new URLSearchParams(entries)}` : "";
}

/** Requests `path` under `api/`, and returns its JSON body. Throws an ApiError. */
export async function requestJson(path: string, init: RequestInit = {}): Promise<unknown> {
  // `fetch` rejects a URL with credentials, and a relative one would inherit them from the document's.
  const url = new URL(`api/${path}`, location.origin + location.pathname);
  const response = await fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => {
    throw new ApiError(0, "The server did not answer. Check your connection.");
  });
  const { status } = response;
  const body = await response.json().catch(() => undefined);
  if (response.ok && body) return body;
  if (status === 401)
    throw new ApiError(status, "You are not signed in as an operator. Reload the page to sign in.");
  if (status === 503) throw new ApiError(status, "The server cannot reach its database just now.");
  throw new ApiError(status, body?.message ?? `The server sent an unexpected response (HTTP ${status}).`);
}

/** Performs an action, which the server writes to the audit log. */
export function postAction<Route extends keyof Actions>(
  route: Route,
  body: Actions[Route],
): Promise<unknown> {
  return requestJson(route, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
}

import type { Kysely } from "kysely";

/**
 * The tables after the last migration. Times are milliseconds since 1970. In the history tables they have a
 * floating-point type, which holds them exactly and which `pg` returns as a number. Each `id` sorts by time.
 */
export interface Tables {
  stillyou_records: { user_tag: string; name: string; version: string; expires_at: number; value: string };
  stillyou_users: {
    user_tag: string;
    user_id: string | null;
    first_seen_at: number;
    last_seen_at: number;
    enrolled_at: number | null;
    keys_progress: number | null;
    mouse_progress: number | null;
  };
  stillyou_alarms: {
    id: string;
    user_tag: string;
    session_tag: string;
    device_id: string | null;
    at: number;
    state: "locked" | "ended" | "observed";
    ended_at: number | null;
    ended_by: "authentication" | "operator" | null;
    /** The tag of the epoch that ended the latch. */
    ended_epoch: string | null;
    modality: "keys" | "mouse" | null;
    rise_seconds: number | null;
    profile_age_days: number | null;
    was_me: 0 | 1 | null;
    label: "true" | "false" | "none";
  };
  stillyou_timeline: {
    id: string;
    user_tag: string;
    session_tag: string | null;
    at: number;
    type: string;
    description: string;
  };
  stillyou_audit: {
    id: string;
    user_tag: string | null;
    at: number;
    operator: string;
    action: string;
    detail: string | null;
  };
  stillyou_counters: { hour: number; name: string; value: number };
  stillyou_outbox: {
    id: string;
    user_tag: string;
    /** The tag of the webhook's URL. */
    target: string;
    body: string;
    attempt_count: number;
    /** Null once the message is delivered or abandoned. */
    next_attempt_at: number | null;
  };
}

/** A query builder for those tables. */
export type Database = Kysely<Tables>;

/** Runs `query`, which must be one statement, as it is repeated while the database is locked. */
export type RunSql = <T>(query: (db: Database) => Promise<T>) => Promise<T>;

import { sql } from "kysely";
import { DAY_MS } from "../../limits.ts";
import { deriveRowId } from "../row-id.ts";
import type { Database } from "../tables.ts";

/** Creates the history tables, and fills in the users and latches that exist. `binaryCollation` orders text by bytes. */
export async function createHistoryTables(db: Database, binaryCollation: string): Promise<void> {
  const key = `text collate ${binaryCollation}`;
  const real = "double precision";
  const statements = [
    `create table stillyou_users (
      user_tag ${key} not null primary key, user_id ${key}, first_seen_at ${real} not null,
      last_seen_at ${real} not null, enrolled_at ${real}, keys_progress ${real}, mouse_progress ${real})`,
    "create index stillyou_users_id on stillyou_users (user_id)",
    "create index stillyou_users_last_seen on stillyou_users (last_seen_at)",
    "create index stillyou_users_enrolled on stillyou_users (enrolled_at) where enrolled_at is not null",
    `create table stillyou_alarms (
      id ${key} not null primary key, user_tag ${key} not null, session_tag text not null, device_id text,
      at ${real} not null, state text not null, ended_at ${real}, ended_by text, ended_epoch text, modality text,
      rise_seconds ${real}, profile_age_days ${real}, was_me integer, label text not null)`,
    "create index stillyou_alarms_user on stillyou_alarms (user_tag, id)",
    "create index stillyou_alarms_state on stillyou_alarms (state, id)",
    "create index stillyou_alarms_label on stillyou_alarms (label, id)",
    `create table stillyou_timeline (
      id ${key} not null primary key, user_tag ${key} not null, session_tag text, at ${real} not null,
      type text not null, description text not null)`,
    "create index stillyou_timeline_user on stillyou_timeline (user_tag, id)",
    `create table stillyou_audit (
      id ${key} not null primary key, user_tag ${key}, at ${real} not null, operator text not null,
      action text not null, detail text)`,
    `create table stillyou_counters (
      hour integer not null, name text not null, value ${real} not null, primary key (hour, name))`,
    `create table stillyou_outbox (
      id ${key} not null primary key, user_tag ${key} not null, target text not null, body text not null,
      attempt_count integer not null, next_attempt_at ${real})`,
    "create index stillyou_outbox_user on stillyou_outbox (user_tag)",
    "create index stillyou_outbox_due on stillyou_outbox (next_attempt_at) where next_attempt_at is not null",
    // By default, a record of consent expires 180 days after its last use.
    `insert into stillyou_users (user_tag, first_seen_at, last_seen_at)
      select user_tag, expires_at - ${180 * DAY_MS}, expires_at - ${180 * DAY_MS}
      from stillyou_records where name = 'consent'`,
  ];
  for (const statement of statements) await sql.raw(statement).execute(db);
  await copyLatches(db);
}

async function copyLatches(db: Database): Promise<void> {
  const records = await db
    .selectFrom("stillyou_records")
    .select(["user_tag", "name", "value"])
    .where("name", "like", "session:%")
    .where("value", "like", '%"alarm":"latched"%')
    .execute();
  for (const { user_tag, name, value } of records) {
    const { decidedAt, epoch }: { decidedAt: number | null; epoch: number | null } = JSON.parse(value);
    const at = decidedAt ?? epoch ?? 0;
    const session_tag = name.slice("session:".length);
    await db
      .insertInto("stillyou_alarms")
      .values({
        id: deriveRowId(at, session_tag, epoch ?? ""),
        user_tag,
        session_tag,
        at,
        state: "locked",
        label: "none",
      })
      .execute();
  }
}

import { sql } from "kysely";
import { DAY_MS, HOUR_MS } from "../../js/src/server/limits.ts";
import { getIdPrefix } from "../../js/src/server/store/row-id.ts";
import type { Database } from "../../js/src/server/store/tables.ts";

const DAY_COUNT = 29;
const SESSIONS_PER_USER = 5;
const SESSIONS_PER_ALARM = 10;
const SESSIONS_PER_AUDIT_ENTRY = 100;
const COUNTERS_PER_HOUR = 30;
/** Few enough for one statement to end within the store's timeout. */
const ROWS_PER_STATEMENT = 10_000;

/** Fills the tables as `sessionCount` sessions would have, over the month before `now`. */
export async function seedHistory(
  db: Database,
  kind: string,
  sessionCount: number,
  now: number,
): Promise<void> {
  const userCount = sessionCount / SESSIONS_PER_USER;
  const userTag = `'tag-' || (n % ${userCount})`;

  /** Inserts `count` rows. `getColumns` returns SQL expressions of the row's number `n`, given its id and time. */
  async function insertRows(table: string, count: number, getColumns: (id: string, at: number) => object) {
    for (let first = 0; first < count; first += ROWS_PER_STATEMENT) {
      const at = Math.floor(now - DAY_COUNT * DAY_MS * (1 - first / count));
      const columns = getColumns(`'${getIdPrefix(at)}' || (n + 10000000)`, at);
      const last = Math.min(first + ROWS_PER_STATEMENT, count) - 1;
      const statement = `with recursive numbers (n) as (select ${first} union all select n + 1 from numbers where n < ${last})
        insert into stillyou_${table} (${Object.keys(columns)}) select ${Object.values(columns)} from numbers`;
      await sql.raw(statement).execute(db);
    }
  }

  await insertRows("records", sessionCount, () => ({
    user_tag: `'tag-' || (n / ${SESSIONS_PER_USER})`,
    name: "'session:' || n",
    version: "'1'",
    expires_at: now + DAY_MS,
    value: `'${"x".repeat(400)}'`,
  }));
  await insertRows("users", userCount, (_, at) => ({
    user_tag: userTag,
    user_id: "'user-' || n",
    first_seen_at: at,
    last_seen_at: at,
    enrolled_at: `case when n % 5 > 0 then ${at} end`,
  }));
  await insertRows("timeline", sessionCount, (id, at) => ({
    id,
    at,
    user_tag: userTag,
    type: "'session-monitored'",
    description: "'Monitoring of a session began after an authentication.'",
  }));
  await insertRows("alarms", sessionCount / SESSIONS_PER_ALARM, (id, at) => ({
    id,
    at,
    user_tag: userTag,
    session_tag: "'session-' || n",
    state: "case when n % 10 = 0 then 'locked' else 'ended' end",
    label: "case when n % 1000 = 0 then 'true' else 'none' end",
  }));
  await insertRows("audit", sessionCount / SESSIONS_PER_AUDIT_ENTRY, (id, at) => ({
    id,
    at,
    user_tag: userTag,
    operator: "'operator'",
    action: "'unlock'",
  }));
  await insertRows("counters", DAY_COUNT * 24 * COUNTERS_PER_HOUR, () => ({
    hour: `${Math.floor(now / HOUR_MS)} - n / ${COUNTERS_PER_HOUR}`,
    name: `'reason:' || (n % ${COUNTERS_PER_HOUR})`,
    value: 1,
  }));
  // PostgreSQL's autovacuum would have done this by now.
  if (kind !== "PostgreSQL") return;
  for (const table of ["records", "users", "timeline", "alarms", "audit", "counters"]) {
    await sql.raw(`analyze stillyou_${table}`).execute(db);
  }
}

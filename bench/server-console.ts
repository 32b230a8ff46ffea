/**
 * The time of each view of the admin API, on a database with a month of history.
 *
 *     scripts/postgres.sh node bench/server-console.ts [SESSION_COUNT]
 */

import { getSqlRunner } from "../js/src/server/store/sql.ts";
import { createApp } from "../tests/server/support/app.ts";
import { createDatabase, listDatabaseKinds, openStore } from "../tests/server/support/databases.ts";
import { ORIGIN } from "../tests/server/support/page.ts";
import { seedHistory } from "./server/seed.ts";
import { atMost, median, printHead, printRows } from "./table.ts";

const SESSION_COUNT = Number(process.argv[2] ?? 1_000_000);
const REPEAT_COUNT = 5;
const MAX_DURATION_MS = 200;
const VIEWS = [
  "overview?days=1",
  "overview?days=30",
  "alarms",
  "alarms?label=true",
  "alarms?userId=alice",
  "alarms?userId=alice&label=none",
  "locks",
  "users",
  "users?prefix=user-19",
  "user?userId=alice",
  "timeline?userId=alice",
  "audit",
];

printHead();
for (const kind of listDatabaseKinds()) {
  const database = await createDatabase(kind);
  const store = openStore(database.address);
  const app = createApp({ store, admin: { authorize: () => true } });
  for (let index = 0; index < 20; index += 1) await (await app.signInEnrolled()).page.decide("intruder");
  await getSqlRunner(store)?.((db) => seedHistory(db, kind, SESSION_COUNT, app.clock.now()));

  for (const view of VIEWS) {
    const durationsMs = [];
    for (let repeat = 0; repeat < REPEAT_COUNT; repeat += 1) {
      const startedAt = performance.now();
      const response = await app.stillYou.handleAdmin(new Request(`${ORIGIN}/admin/api/${view}`));
      const body = await response.text();
      durationsMs.push(performance.now() - startedAt);
      if (!response.ok || body.includes('"items":[]')) throw new Error(`${view} gave ${body}`);
    }
    printRows([atMost(`\`${view}\` on ${kind}`, median(durationsMs), MAX_DURATION_MS, "ms")]);
  }
  await app.stillYou.close();
  await database.drop();
}

/**
 * Decisions a second over loopback, with history on, against a handler that only verifies the same JWS.
 *
 *     scripts/postgres.sh node bench/server.ts [SESSION_COUNT]
 */

import { createDatabase, listDatabaseKinds } from "../tests/server/support/databases.ts";
import { startServer } from "../tests/server/support/server-process.ts";
import { type Measurement, postDecisions, signDecisions, signInUsers } from "./server/load.ts";
import { figure, median, printHead, printRows } from "./table.ts";

const SESSION_COUNT = Number(process.argv[2] ?? 10_000);
/** The two servers alternate in short rounds, so that a busy machine slows both alike. */
const DECISIONS_PER_ROUND = 1000;
const ROUND_COUNT = 15;
/** Enough for the compiler to warm up, and for both servers to import every key. */
const WARM_UP_ROUND_COUNT = Math.max(4, SESSION_COUNT / DECISIONS_PER_ROUND);
const MIN_RATIOS = { SQLite: 0.8, PostgreSQL: 0.55 };

printHead();
for (const kind of listDatabaseKinds()) {
  const database = await createDatabase(kind);
  const server = await startServer([database.address]);
  const bareServer = await startServer([], new URL("server/bare.ts", import.meta.url));
  const clients = await signInUsers(server, SESSION_COUNT);
  const rounds: { actual: Measurement; bare: Measurement }[] = [];
  for (let round = -WARM_UP_ROUND_COUNT; round < ROUND_COUNT; round += 1) {
    const decisions = await signDecisions(clients, DECISIONS_PER_ROUND);
    const [actual, bare] = [
      await postDecisions(server, decisions),
      await postDecisions(bareServer, decisions),
    ];
    if (round >= 0) rounds.push({ actual, bare });
  }
  await Promise.all([server.kill(), bareServer.kill()]);
  await database.drop();

  const ratio = median(rounds.map(({ actual, bare }) => actual.perSecond / bare.perSecond));
  const compare = (field: keyof Measurement, unit: string) =>
    `${figure(median(rounds.map(({ actual }) => actual[field])))} ${unit}, against ` +
    figure(median(rounds.map(({ bare }) => bare[field])));
  printRows([
    {
      measure: `Decisions on ${kind}, as a share of the bare rate`,
      result: `${ratio.toFixed(2)} (${compare("perSecond", "a second")})`,
      target: { text: `at least ${MIN_RATIOS[kind]}`, isMet: ratio >= MIN_RATIOS[kind] },
    },
    { measure: `The server's CPU time for one, on ${kind}`, result: compare("cpuMicroseconds", "µs") },
    { measure: `The 99th percentile of their latency, on ${kind}`, result: compare("p99Ms", "ms") },
  ]);
}

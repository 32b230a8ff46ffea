/**
 * The time of a guard through stillyou-server, against a bare forward-auth server that calls the same identify URL.
 *
 *     node bench/service.ts
 */

import { once } from "node:events";
import { get, type OutgoingHttpHeaders } from "node:http";
import { join } from "node:path";
import pLimit from "p-limit";
import { startApp } from "../tests/service/support/app.ts";
import { bindPage, startService } from "../tests/service/support/service.ts";
import { atMost, figure, median, printHead, printRows, type Row } from "./table.ts";

const SESSION_COUNT = 1000;
const REQUEST_COUNT = 4000;
const WARM_UP_ROUND_COUNT = 2;
const ROUND_COUNT = 7;
const MAX_RATIO = 1.5;
const limit = pLimit(16);

using app = await startApp();
const settings = { STILLYOU_IDENTIFY_URL: app.identifyUrl };
await using service = await startService(settings);
await using bare = await startService(settings, [
  process.execPath,
  join(import.meta.dirname, "service/bare.ts"),
]);
const sessions = await limit.map(Array.from({ length: SESSION_COUNT }), async () => {
  const { headers } = app.signIn();
  return { headers, page: await bindPage(service.url, headers) };
});

printHead();
printRows([await measureGuard("reject-intruder", false), await measureGuard("require-owner", true)]);

/** Both servers take turns on the same requests, so that a busy machine slows them alike. */
async function measureGuard(guard: string, hasProof: boolean): Promise<Row> {
  const rounds: { serviceMs: number; bareMs: number }[] = [];
  for (let index = 0; index < WARM_UP_ROUND_COUNT + ROUND_COUNT; index += 1) {
    const requests = await createRequests(hasProof);
    const serviceMs = await timeRequests(`${service.url}/guard/${guard}`, requests);
    rounds.push({ serviceMs, bareMs: await timeRequests(bare.url, requests) });
  }
  rounds.splice(0, WARM_UP_ROUND_COUNT);
  const ratio = median(rounds.map(({ serviceMs, bareMs }) => serviceMs / bareMs));
  const rate = figure((REQUEST_COUNT * 1000) / median(rounds.map(({ serviceMs }) => serviceMs)));
  const name = `\`/guard/${guard}\`${hasProof ? " with a proof" : ""}, against a bare forward-auth server`;
  return atMost(name, ratio, MAX_RATIO, "times", `${rate} a second`);
}

/** Proofs are signed in advance, so that signing is not timed. */
async function createRequests(hasProof: boolean): Promise<OutgoingHttpHeaders[]> {
  if (hasProof) await limit.map(sessions, ({ page }) => page.getSession());
  return Array.from({ length: REQUEST_COUNT / SESSION_COUNT }, () =>
    sessions.map(({ headers, page }) =>
      hasProof ? { ...headers, "stillyou-proof": page.signProof() } : headers,
    ),
  ).flat();
}

async function timeRequests(url: string, requests: OutgoingHttpHeaders[]): Promise<number> {
  const startMs = performance.now();
  await limit.map(requests, async (headers) => {
    const [response] = await once(get(url, { headers }), "response");
    if (response.resume().statusCode !== 204)
      throw new Error(`${url} answered ${response.statusCode}, not 204.`);
  });
  return performance.now() - startMs;
}

import { once } from "node:events";
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";
import { ORIGIN, Page } from "../../tests/server/support/page.ts";
import { createCookie, type ServerProcess } from "../../tests/server/support/server-process.ts";

const CONCURRENCY = 16;
/** The optional claims that a page sends with each decision. */
const CLAIMS = {
  limit: 7,
  recognizedAge: 1200,
  automated: 0,
  keysProgress: 1,
  mouseProgress: 1,
  falseAlarmsPerHour: 0.25,
};

// `fetch` would cost the client more than a decision costs the server.
const agent = new Agent({ keepAlive: true });

/** A live session. */
export interface Client {
  cookie: string;
  page: Page;
}

/** A signed decision, ready to send. */
export interface SignedDecision {
  cookie: string;
  jws: string;
}

/** The result of one round of decisions. */
export interface Measurement {
  perSecond: number;
  p99Ms: number;
  cpuMicroseconds: number;
}

/** Signs in `count` users, each with a key of their own. */
export async function signInUsers(server: ServerProcess, count: number): Promise<Client[]> {
  const clients: Client[] = [];
  await runConcurrently(Array.from({ length: count }).keys(), async (index) => {
    const cookie = createCookie(`user-${index}`, `session-${index}`, Date.now());
    const page = new Page(
      async (route, init) => new Response(await sendRequest(server, route, cookie, init?.body?.toString())),
    );
    await page.bind();
    clients.push({ cookie, page });
  });
  return clients;
}

/** Signs a decision for each of the next `count` clients, in rotation, so that signing is not timed. */
export async function signDecisions(clients: Client[], count: number): Promise<SignedDecision[]> {
  const senders = clients.splice(0, count);
  clients.push(...senders);
  await runConcurrently(senders.values(), ({ page }) => page.getSession());
  return senders.map(({ cookie, page }) => ({ cookie, jws: page.signDecision("owner", CLAIMS) }));
}

/** Posts the decisions. Throws if any is refused. */
export async function postDecisions(
  server: ServerProcess,
  decisions: SignedDecision[],
): Promise<Measurement> {
  const latenciesMs: number[] = [];
  const cpuBefore = await getCpuMicroseconds(server);
  const startedAt = performance.now();
  await runConcurrently(decisions.values(), async ({ cookie, jws }) => {
    const sentAt = performance.now();
    await sendRequest(server, "decision", cookie, jws);
    latenciesMs.push(performance.now() - sentAt);
  });
  const seconds = (performance.now() - startedAt) / 1000;
  return {
    perSecond: decisions.length / seconds,
    p99Ms:
      latenciesMs.sort((first, second) => first - second)[Math.floor(decisions.length * 0.99)] ?? Number.NaN,
    cpuMicroseconds: ((await getCpuMicroseconds(server)) - cpuBefore) / decisions.length,
  };
}

async function runConcurrently<T>(
  items: IterableIterator<T>,
  process: (item: T) => Promise<unknown>,
): Promise<void> {
  const runWorker = async () => {
    for (const item of items) await process(item);
  };
  await Promise.all(Array.from({ length: CONCURRENCY }, runWorker));
}

async function sendRequest(
  server: ServerProcess,
  route: string,
  cookie: string,
  message?: string,
): Promise<string> {
  const headers = { cookie, origin: ORIGIN, "content-type": "application/json" };
  const outgoing = request(`${server.url}/stillyou/${route}`, {
    agent,
    headers,
    method: message ? "POST" : "GET",
  });
  const [response] = await once(outgoing.end(message && JSON.stringify({ message })), "response");
  const answer = await text(response);
  if (response.statusCode !== 200) throw new Error(`${route} was refused: ${answer}`);
  return answer;
}

async function getCpuMicroseconds({ child }: ServerProcess): Promise<number> {
  child.send("cpu");
  const [{ user, system }] = await once(child, "message");
  return user + system;
}

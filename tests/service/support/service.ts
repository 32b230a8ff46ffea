import { randomUUID } from "node:crypto";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Device, ORIGIN, Page } from "../../server/support/page.ts";
import { type Environment, findFreePort, startProgram } from "../../support/process.ts";

/** The service, run from its source. */
export const SERVICE_COMMAND = [
  process.execPath,
  join(import.meta.dirname, "../../../js/src/service/main.ts"),
];

/** The settings that `startService` uses unless it is given others. */
export const SETTINGS = {
  STILLYOU_SECRET: "a secret for tests, of 32 or more characters",
  STILLYOU_ORIGIN: ORIGIN,
  STILLYOU_SERVICE_TOKEN: "a-service-token-for-tests",
  STILLYOU_ADMIN_TOKEN: "an-admin-token-for-tests",
};

/** The headers of an operator. */
export const ADMIN_HEADERS = { authorization: `Bearer ${SETTINGS.STILLYOU_ADMIN_TOKEN}` };

/** The headers of a browser's navigation. `fetch` overwrites Sec-Fetch-Mode, so send them with `sendRequest`. */
export const NAVIGATION_HEADERS = { "sec-fetch-mode": "navigate", accept: "text/html" };

/** Runs stillyou-server in an empty directory, until the result is disposed of. */
export async function startService(settings: Environment = {}, command = SERVICE_COMMAND) {
  await using stack = new AsyncDisposableStack();
  const directory = stack.use(mkdtempDisposableSync(join(tmpdir(), "stillyou-service-"))).path;
  const port = await findFreePort();
  const program = stack.use(
    await startProgram(directory, command, port, { ...SETTINGS, ...settings, PORT: `${port}` }),
  );
  const readLog = (): Record<string, unknown>[] =>
    program.output.stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  return Object.assign(stack.move(), { url: `http://127.0.0.1:${port}`, port, program, readLog });
}

/** What `startService` returns. */
export type Service = Awaited<ReturnType<typeof startService>>;

/** A new user's identity as JSON data. They have just authenticated. */
export function createIdentity(userId: string = randomUUID()) {
  return { userId, sessionId: randomUUID(), authenticatedAt: new Date().toISOString() };
}

/** The headers with which an app names the identity itself. */
export function nameIdentity(identity: unknown): Record<string, string> {
  return {
    authorization: `Bearer ${SETTINGS.STILLYOU_SERVICE_TOKEN}`,
    "stillyou-identity": JSON.stringify(identity),
  };
}

/** A page whose key is bound, and whose requests go to `url` with these headers. */
export async function bindPage(url: string, headers: Record<string, string>, device?: Device): Promise<Page> {
  const page = new Page(
    (route, init) =>
      fetch(`${url}/stillyou/${route}`, { ...init, headers: { ...headers, ...init?.headers } }),
    device,
  );
  const { http, message } = await page.bind();
  if (http !== 200) throw new Error(`bind answered ${http}: ${message}`);
  return page;
}

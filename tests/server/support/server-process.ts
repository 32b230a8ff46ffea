import { fork } from "node:child_process";
import { once } from "node:events";
import type { Send } from "./page.ts";

/** Who a request to a server process claims to be. */
export const createCookie = (userId: string, sessionId: string, authenticatedAt: number) =>
  [userId, sessionId, authenticatedAt].join(":");

/** Runs a script that listens on loopback and sends its port. By default that is the backend, on the store at `args[0]`. */
export async function startServer(args: string[], script = new URL("server-main.ts", import.meta.url)) {
  const child = fork(script, args, { execArgv: [] });
  const exited = once(child, "exit");
  const died = exited.then(() => Promise.reject(new Error("The server did not start.")));
  const [port]: number[] = await Promise.race([once(child, "message"), died]);
  const url = `http://127.0.0.1:${port}`;
  return {
    child,
    url,
    createSender:
      (cookie: string): Send =>
      (route, init) =>
        fetch(`${url}/stillyou/${route}`, { ...init, headers: { cookie, ...init?.headers } }),
    /** `kill -9`. */
    async kill() {
      child.kill("SIGKILL");
      await exited;
    },
  };
}

/** What `startServer` gives. */
export type ServerProcess = Awaited<ReturnType<typeof startServer>>;

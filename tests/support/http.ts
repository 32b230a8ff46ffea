import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";

/** With Node's default of 5 s, a busy client can send on a connection just as the server closes it. */
export const serverOptions = { keepAliveTimeout: 600_000 };

/** A server that listens on a free port of loopback. It has no handler yet, as an app must first know its origin. */
export async function listenOnFreePort(): Promise<{ server: Server; port: number }> {
  const server = createServer(serverOptions);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { server, port: (server.address() as AddressInfo).port };
}

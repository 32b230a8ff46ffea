import type { IncomingMessage } from "node:http";
import { type HttpRequest, readBytes } from "../http/exchange.ts";

/** Adapts a request of `node:http`, whose body nothing has read. */
export function fromIncomingMessage(message: IncomingMessage): HttpRequest {
  return {
    method: message.method ?? "GET",
    url: message.url ?? "/",
    getHeader: (name) => message.headers[name]?.toString(),
    readFormProof: () => undefined,
    async readText(maxBytes) {
      try {
        return (await readBytes(message.iterator({ destroyOnReturn: false }), maxBytes)).toString();
      } finally {
        // Discards the rest of a body that was too large, so that the sender can read the refusal.
        message.resume();
      }
    },
  };
}

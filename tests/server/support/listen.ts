import { serve } from "@hono/node-server";
import { serverOptions } from "../../support/http.ts";

/** Serves on loopback for as long as the parent process lives. Tells it the port, and the CPU time used when asked. */
export function listenForParent(fetch: (request: Request) => Promise<Response>): void {
  serve({ fetch, hostname: "127.0.0.1", port: 0, serverOptions }, ({ port }) => process.send?.(port));
  process.on("message", () => process.send?.(process.cpuUsage()));
  process.on("disconnect", () => process.exit());
}

#!/usr/bin/env node
/** `stillyou-server`: the backend as an HTTP service, for apps in any language. */

import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { StoreError } from "../server/index.ts";
import { type Backend, createBackend } from "./backend.ts";
import { writeLog } from "./log.ts";
import { createRouter } from "./router.ts";
import { describeVariables, parseSettings, SettingsError } from "./settings.ts";

const USAGE = `Usage: stillyou-server [reseal | --help]

Serves stillyou's endpoint, guards, console and metrics over HTTP. The settings are environment variables.
Set STILLYOU_IDENTIFY_URL, STILLYOU_SERVICE_TOKEN or both.

With \`reseal\`, it seals every stored profile under STILLYOU_SECRET, and exits.

${describeVariables()}`;

const SERVER_OPTIONS = {
  // Longer than proxies keep an idle connection, so that they never reuse one that is being closed.
  keepAliveTimeout: 125_000,
  // More than nginx accepts, so that a browser's large headers cannot make a guard look unreachable.
  maxHeaderSize: 64 * 1024,
};
const SHUTDOWN_TIMEOUT_MS = 8000;
const IDLE_POLL_MS = 50;

const args = process.argv.slice(2);
if (args.length === 0) await runService().catch(exitWithError);
else if (args.includes("--help") || args.includes("-h")) console.log(USAGE);
else if (args.join() === "reseal") await resealProfiles().catch(exitWithError);
else exitWithError(new SettingsError(`unexpected arguments: ${args.join(" ")}`));

async function runService(): Promise<void> {
  const settings = parseSettings(process.env);
  const backend = createBackend(settings);
  const stopSignal = Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);
  await openStore(backend);

  const server = createServer(SERVER_OPTIONS, createRouter(backend, settings));
  await once(server.listen(settings.PORT, settings.STILLYOU_HOST), "listening");
  const { address, port } = server.address() as AddressInfo;
  writeLog("info", "listening", {
    address,
    port,
    store: settings.STILLYOU_DATABASE_URL ? "postgresql" : "sqlite",
  });

  const [signal] = await stopSignal;
  writeLog("info", "stopping", { signal });
  setTimeout(
    exitWithError,
    SHUTDOWN_TIMEOUT_MS,
    new Error("Requests were still in flight at the shutdown timeout."),
  ).unref();
  await drainConnections(server);
  await backend.operations.close();
  writeLog("info", "stopped");
}

async function resealProfiles(): Promise<void> {
  const { operations } = createBackend(parseSettings(process.env));
  const counts = await operations.resealProfiles();
  await operations.close();
  writeLog(counts.unreadable > 0 ? "error" : "info", "resealed", counts);
  if (counts.unreadable > 0) process.exitCode = 1;
}

/** A database server may start later, and `/healthz` reports it until then. A read-only file never recovers. */
async function openStore(backend: Backend): Promise<void> {
  try {
    await backend.operations.ready();
  } catch (error) {
    if (error instanceof StoreError && error.code === "read_only")
      throw new SettingsError(
        "STILLYOU_SQLITE_PATH must be in a writable directory, or STILLYOU_DATABASE_URL must be set",
      );
    writeLog("error", "store-failure", { error });
  }
}

/** Stops listening, and closes each connection once its request has been answered. */
async function drainConnections(server: Server): Promise<void> {
  using _poll = setInterval(() => server.closeIdleConnections(), IDLE_POLL_MS);
  await once(server.close(), "close");
}

function exitWithError(error: unknown): never {
  if (error instanceof SettingsError)
    console.error(`${error.message.replace(/^/gm, "stillyou-server: ")}\nSee stillyou-server --help.`);
  else writeLog("error", "fatal", { error });
  process.exit(1);
}

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { createApp } from "./app.ts";

const { PORT, HOST, ORIGIN, DEMO_DATA, OPERATORS, STILLYOU_SECRET } = process.env;

/** A real app keeps its secret away from the data. The demo generates one, so that it needs no set-up. */
function loadOrCreateSecret(dataDirectory: string): string {
  const path = join(dataDirectory, "secret");
  if (!existsSync(path)) writeFileSync(path, randomBytes(32).toString("base64url"), { mode: 0o600 });
  return readFileSync(path, "utf8");
}

const server = createServer();
try {
  await once(server.listen(Number(PORT || 8080), HOST || "127.0.0.1"), "listening");
} catch (error) {
  console.error(`The demo cannot listen. Set PORT to a free port.\n${error}`);
  process.exit(1);
}

const { port } = server.address() as AddressInfo;
const addresses = ORIGIN ? [ORIGIN] : [`http://localhost:${port}`, `http://127.0.0.1:${port}`];
const origins = addresses.map((address) => new URL(address).origin);
const dataDirectory = DEMO_DATA || join(import.meta.dirname, "../data");
mkdirSync(dataDirectory, { recursive: true });

// An operator can unlock and export any user. Every guest is one only while no other machine can reach the demo.
const isLocalOnly = !HOST && !ORIGIN;
const operatorNames = OPERATORS?.split(",").map((name) => name.trim()) ?? [];
const isOperator = (name: string) => isLocalOnly || operatorNames.includes(name);

const app = createApp({
  isOperator,
  origins,
  dataDirectory,
  secret: STILLYOU_SECRET || loadOrCreateSecret(dataDirectory),
});
server.on("request", getRequestListener(app.fetch));
console.log(`The stillyou demo is at ${origins[0]}`);

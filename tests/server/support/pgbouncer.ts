import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chmod, mkdtemp, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { vi } from "vitest";
import { POSTGRES, runSql } from "./databases.ts";

/** An empty database behind PgBouncer in transaction mode, which gives each transaction another connection. */
export async function startPgBouncer(): Promise<{ url: string; stop(): Promise<void> }> {
  const upstream = new URL(POSTGRES ?? "");
  const database = `test_${randomBytes(6).toString("hex")}`;
  await runSql(upstream.href, `create database ${database}`);
  // Under /tmp, as a socket's path is limited to about 100 bytes. As root, PgBouncer runs as `nobody`.
  const directory = await mkdtemp("/tmp/stillyou-pgbouncer.");
  const isRoot = process.getuid?.() === 0;
  if (isRoot) await chmod(directory, 0o777);
  const host = upstream.searchParams.get("host") ?? upstream.hostname;
  const password = upstream.password && `password=${upstream.password}`;
  const configPath = join(directory, "pgbouncer.ini");
  await writeFile(
    configPath,
    `[databases]
${database} = host=${host} port=${upstream.port || 5432} user=${upstream.username} ${password}
[pgbouncer]
unix_socket_dir = ${directory}
listen_port = 6432
auth_type = any
pool_mode = transaction
server_round_robin = 1
${isRoot ? "user = nobody" : ""}
`,
  );
  const child = spawn(process.env.STILLYOU_PGBOUNCER ?? "pgbouncer", ["--quiet", configPath]);
  await once(child, "spawn");
  const url = `postgresql://any@localhost:6432/${database}?host=${directory}`;
  await vi.waitFor(() => runSql(url, "select 1"), { timeout: 20_000 });
  return {
    url,
    async stop() {
      child.kill("SIGKILL");
      await once(child, "exit");
      await rm(directory, { recursive: true });
      await runSql(upstream.href, `drop database ${database} with (force)`);
    },
  };
}

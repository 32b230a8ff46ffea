import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { postgresStore, type Store, sqliteStore } from "../../../js/src/server/index.ts";

/** The server that scripts/postgres.sh started. */
export const POSTGRES = process.env.STILLYOU_POSTGRES;

/** The kinds of database that can be had. */
export function listDatabaseKinds(): ("SQLite" | "PostgreSQL")[] {
  if (POSTGRES) return ["SQLite", "PostgreSQL"];
  console.warn("Skipping PostgreSQL: run this through scripts/postgres.sh, as make does.");
  return ["SQLite"];
}

/** An empty database. Its address is a file's path or a PostgreSQL URL, which other processes can open too. */
export async function createDatabase(
  kind: "SQLite" | "PostgreSQL",
): Promise<{ address: string; drop(): Promise<void> }> {
  if (kind === "SQLite") {
    const directory = await mkdtemp(join(tmpdir(), "stillyou-"));
    return { address: join(directory, "state.sqlite"), drop: () => rm(directory, { recursive: true }) };
  }
  const schema = `test_${randomBytes(6).toString("hex")}`;
  const url = new URL(POSTGRES ?? "");
  url.searchParams.set("options", `-c search_path=${schema}`);
  await runSql(url.href, `create schema ${schema}`);
  return { address: url.href, drop: () => runSql(url.href, `drop schema ${schema} cascade`) };
}

/** The store at an address from `createDatabase`. Closing it also ends its pool. */
export function openStore(address: string): Store {
  if (!address.startsWith("postgres")) return sqliteStore(address);
  const pool = new pg.Pool({ connectionString: address });
  return { ...postgresStore(pool), close: () => pool.end() };
}

/** Runs one statement on a connection of its own. */
export async function runSql(connectionString: string, statement: string): Promise<void> {
  const client = new pg.Client({ connectionString });
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

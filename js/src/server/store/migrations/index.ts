import { Migrator } from "kysely/migration";
import type { Database } from "../tables.ts";
import { createRecordsTable } from "./001-records.ts";
import { createHistoryTables } from "./002-history.ts";

/** What differs between the databases. */
interface MigrationOptions {
  /** The name of the collation that orders text by its bytes. */
  binaryCollation: string;
  schema?: string;
}

/**
 * Brings the tables up to date, inside a transaction that excludes other servers. The bookkeeping tables have names of
 * their own, so that an app's Kysely migrations can coexist. A released migration never changes.
 */
export async function migrateToLatest(
  db: Database,
  { binaryCollation, schema }: MigrationOptions,
): Promise<void> {
  const migrator = new Migrator({
    db,
    provider: {
      getMigrations: async () => ({
        "001_records": { up: createRecordsTable },
        "002_history": { up: (target: Database) => createHistoryTables(target, binaryCollation) },
      }),
    },
    migrationTableName: "stillyou_migrations",
    migrationLockTableName: "stillyou_migrations_lock",
    migrationTableSchema: schema,
  });
  const { error } = await migrator.migrateToLatest();
  if (error) throw error;
}

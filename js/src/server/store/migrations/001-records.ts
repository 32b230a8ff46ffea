import type { Database } from "../tables.ts";

/** Creates the table of records. */
export async function createRecordsTable({ schema }: Database): Promise<void> {
  await schema
    .createTable("stillyou_records")
    .ifNotExists()
    .addColumn("user_tag", "text", (column) => column.notNull())
    .addColumn("name", "text", (column) => column.notNull())
    .addColumn("version", "text", (column) => column.notNull())
    .addColumn("expires_at", "bigint", (column) => column.notNull())
    .addColumn("value", "text", (column) => column.notNull())
    .addPrimaryKeyConstraint("stillyou_records_key", ["user_tag", "name"])
    .execute();
  await schema
    .createIndex("stillyou_records_expiry")
    .ifNotExists()
    .on("stillyou_records")
    .column("expires_at")
    .execute();
}

// Fails if a download has grown past its budget. `make test` runs this.
import { measureDownload } from "./page/download.ts";
import { openSession } from "./page/session.ts";
import { printHead, printRows } from "./table.ts";

await using session = await openSession();
const rows = await measureDownload(session);
printHead();
printRows(rows);
for (const { measure, target } of rows) {
  if (!target || target.isMet) continue;
  console.error(`Over the budget of ${target.text}: ${measure}`);
  process.exitCode = 1;
}

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Method } from "../../js/src/index.ts";
import { atMost, figure, type Row } from "../table.ts";
import { type Session, startWatch } from "./session.ts";

/** The size of what a browser really asks for, gzipped, against the budgets. A KB is 1,000 bytes. */
export async function measureDownload(session: Session): Promise<Row[]> {
  const before = await downloads(session);
  const standard = await downloads(session, "default");
  const papers = new Set([
    ...(await downloads(session, "fridman")),
    ...(await downloads(session, "locklear")),
  ]);
  const added = [...papers].filter((file) => !standard.includes(file));
  // The published methods load the full engine in place of the lean one.
  const replaced = standard.filter((file) => !papers.has(file));
  const scriptTag = kilobytes(["dist/stillyou.js"]);
  return [
    atMost("Script loaded before `start`, gzipped", kilobytes(before), 3, "KB"),
    atMost("All that `default` downloads, gzipped", kilobytes(standard), 124.5, "KB", byKind(standard)),
    atMost(
      "What `fridman` or `locklear` adds, gzipped",
      kilobytes(added) - kilobytes(replaced),
      142,
      "KB",
      `${figure(kilobytes([...papers]))} in all`,
    ),
    atMost(
      "The script-tag file against the modules, gzipped",
      scriptTag / kilobytes(standard),
      1.1,
      "times",
      `${figure(scriptTag)} KB`,
    ),
  ];
}

/** The files that a page fetches when it imports the package and, given a method, starts it. */
async function downloads(session: Session, method?: Method): Promise<string[]> {
  const page = await session.open();
  const files = new Set<string>();
  page.on("request", (request) => files.add(new URL(request.url()).pathname.slice(1)));
  await page.evaluate(async () => void (await import("stillyou")));
  if (method) await startWatch(page, { method });
  await page.close();
  return [...files].filter((file) => file.startsWith("dist/"));
}

function kilobytes(files: readonly string[]): number {
  return files.reduce((sum, file) => sum + gzipSync(readFileSync(file), { level: 9 }).length, 0) / 1000;
}

function byKind(files: readonly string[]): string {
  return Object.entries({ script: ".js", wasm: ".wasm", model: ".bin" })
    .map(([kind, ending]) => `${kind} ${figure(kilobytes(files.filter((file) => file.endsWith(ending))))}`)
    .join(", ");
}

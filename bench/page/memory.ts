import type { Page } from "@playwright/test";
import { replay } from "../../tests/support/replay.ts";
import { pointing, typing } from "../input.ts";
import { atMost, figure, type Row } from "../table.ts";
import { type Session, startWatch } from "./session.ts";

const HOUR_MS = 3_600_000;

/** The page's memory after replaying one hour and eight hours of typing and pointing with no break. */
export async function measureMemory(session: Session): Promise<Row[]> {
  const page = await session.open();
  await startWatch(page);
  const strokes = pointing(40);
  let [elapsedMs, occasion] = [0, 100];
  async function after(hours: number) {
    while (elapsedMs < hours * HOUR_MS) {
      for (const events of [typing(1000, occasion++), strokes]) {
        await replay(page, events);
        elapsedMs += events.at(-1)?.timeMs ?? 0;
      }
    }
    return megabytes(page);
  }
  const [early, late] = [await after(1), await after(8)];
  await page.close();
  const detail = ({ wasm, script }: typeof late) => `wasm ${figure(wasm)}, JavaScript ${figure(script)}`;
  const total = ({ wasm, script }: typeof late) => wasm + script;
  // To a tenth of a megabyte, as the compilers' own data comes and goes by less.
  const growth = Math.round((total(late) - total(early)) * 10) / 10;
  return [
    atMost("Memory in the page after 8 hours", total(late), 8, "MB", detail(late)),
    atMost("Its growth since the first hour", growth, 0, "MB", `then: ${detail(early)}`),
  ];
}

async function megabytes(page: Page): Promise<{ wasm: number; script: number }> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize } = await devtools.send("Runtime.getHeapUsage");
  const prototype = await devtools.send("Runtime.evaluate", { expression: "WebAssembly.Memory.prototype" });
  const { objects } = await devtools.send("Runtime.queryObjects", {
    prototypeObjectId: `${prototype.result.objectId}`,
  });
  const { result } = await devtools.send("Runtime.callFunctionOn", {
    objectId: objects.objectId,
    functionDeclaration:
      "function () { return this.reduce((sum, { buffer }) => sum + buffer.byteLength, 0) }",
  });
  await devtools.detach();
  return { wasm: result.value / 1e6, script: (usedSize + backingStorageSize) / 1e6 };
}

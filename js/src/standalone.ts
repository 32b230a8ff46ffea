// The script-tag file: the global `StillYou`, with all that the default method needs inside it.

import compressedPopulation from "../../models/population.bin";
import { type Options, start as startWithAssets, type Watch } from "./index.ts";
import { loadRuntime } from "./lazy.ts";
import compressedWasm from "./wasm/stillyou.wasm";

export { StillYouError } from "./index.ts";

/** Shared, so that concurrent calls of `start` continue in the order in which they were made. */
let embeddedAssets: Promise<Uint8Array<ArrayBuffer>[]> | undefined;

/** Starts watching, as the module's `start` does, but with nothing more to download. */
export async function start(options: Options = {}): Promise<Watch> {
  await loadRuntime();
  embeddedAssets ??= Promise.all([compressedWasm, compressedPopulation].map(decompress));
  const [wasm, population] = await embeddedAssets;
  return startWithAssets({ ...options, assets: { wasm, population, ...options.assets } });
}

async function decompress(bytes: Uint8Array<ArrayBuffer>): Promise<Uint8Array<ArrayBuffer>> {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

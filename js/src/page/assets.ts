import { StillYouError } from "../error.ts";
import type { Assets } from "../types.ts";

/** Bundlers find and copy the files by these literal URLs. */
const DEFAULTS = {
  wasm: () => new URL("../wasm/stillyou.wasm", import.meta.url),
  fullWasm: () => new URL("../wasm/stillyou-full.wasm", import.meta.url),
  population: () => new URL("../../../models/population.bin", import.meta.url),
  language: () => new URL("../../../models/language.bin", import.meta.url),
};

/**
 * Before version 8, Vite's development server moves a package's scripts into its cache and leaves the other files
 * behind: https://github.com/vitejs/vite/issues/8427
 */
const resolveOutsideViteCache = (url: URL) => url.href.replace("/.vite/deps/", "/stillyou/dist/");

/** The content of one of the files that load on demand. */
export async function fetchAsset(name: keyof Assets, assets: Assets = {}): Promise<Uint8Array<ArrayBuffer>> {
  const source = assets[name] ?? resolveOutsideViteCache(DEFAULTS[name]());
  if (source instanceof Uint8Array) return source;
  try {
    const response = await fetch(source);
    if (!response.ok) throw new Error(`Status ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    const message = `stillyou could not download ${source}. If it is elsewhere, set assets.${name}.`;
    throw new StillYouError("asset-unavailable", message, { cause });
  }
}

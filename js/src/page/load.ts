import type { DiagnosticOptions } from "../diagnostics-types.ts";
import { StillYouError } from "../error.ts";
import type { Assets } from "../types.ts";
import instantiateLean, { Page, PageBuilder } from "../wasm/stillyou.js";
import { fetchAsset } from "./assets.ts";
import { FaultBarrier } from "./fault-barrier.ts";
import { resolveOptions } from "./options.ts";
import { yieldToMain } from "./yield.ts";

/** An instance of the wasm. The full build exports all that the lean one does. */
export interface Wasm {
  exports: { PageBuilder: typeof PageBuilder; Page: typeof Page };
  barrier: FaultBarrier;
  isFull: boolean;
}

/** The smallest module, and the smallest with a vector in it. */
const EMPTY = [0, 97, 115, 109, 1, 0, 0, 0];
const SIMD = [...EMPTY, 1, 5, 1, 96, 0, 1, 123];

/** The generated glue holds one instance, so each build is instantiated once in a page's life. */
const instances = new Map<boolean, Promise<Wasm>>();

/** The wasm and the settings for these options, downloaded side by side. `diagnostics` forces the full build. */
export async function loadEngine(options: DiagnosticOptions, diagnostics = false) {
  const resolved = resolveOptions(options);
  const usesPapers = [resolved.method, ...resolved.alsoLearn].some((method) => method !== "default");
  // The task that evaluates this module is long enough without the first `fetch`.
  await yieldToMain();
  const [wasm, population, language] = await Promise.all([
    loadWasm(diagnostics || usesPapers, options.assets),
    fetchAsset("population", options.assets),
    usesPapers ? fetchAsset("language", options.assets) : undefined,
  ]);
  return { wasm, settings: { ...resolved, population, language } };
}

/** Instantiates the lean or the full build, once. */
export function loadWasm(isFull: boolean, assets?: Assets): Promise<Wasm> {
  const instance = instances.get(isFull) ?? instantiate(isFull, assets);
  instances.set(isFull, instance);
  instance.catch(() => instances.delete(isFull));
  return instance;
}

async function instantiate(isFull: boolean, assets?: Assets): Promise<Wasm> {
  const name = isFull ? "fullWasm" : "wasm";
  try {
    const [glue, bytes] = await Promise.all([
      isFull ? import("../wasm/stillyou-full.js") : { default: instantiateLean, Page, PageBuilder },
      fetchAsset(name, assets),
    ]);
    await glue.default({ module_or_path: await WebAssembly.compile(bytes) });
    return { exports: glue, barrier: new FaultBarrier(), isFull };
  } catch (cause) {
    throw cause instanceof StillYouError ? cause : await diagnoseFailure(name, cause);
  }
}

/** Browsers word these failures each in their own way, so try what differs between them. */
async function diagnoseFailure(name: keyof Assets, cause: unknown): Promise<StillYouError> {
  const tryCompile = (bytes: number[]) => WebAssembly.compile(new Uint8Array(bytes)).catch(() => undefined);
  if (!(await tryCompile(EMPTY))) {
    const message = "stillyou needs 'wasm-unsafe-eval' in the script-src of the Content Security Policy.";
    return new StillYouError("blocked-by-csp", message, { cause });
  }
  if (!(await tryCompile(SIMD))) {
    return new StillYouError("no-webassembly", "stillyou needs WebAssembly SIMD, which this browser lacks.", {
      cause,
    });
  }
  const message = `stillyou could not load its engine. Check that assets.${name} is this version's file.`;
  return new StillYouError("asset-unavailable", message, { cause });
}

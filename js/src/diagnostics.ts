import type {
  DiagnosticOptions,
  DiagnosticWatch,
  Listening,
  ProfileContents,
  Sandbox,
  SandboxOptions,
  TraceEvent,
} from "./diagnostics-types.ts";
import { StillYouError } from "./error.ts";
import { loadRuntime } from "./lazy.ts";
import { Documents } from "./page/documents.ts";
import { assertOption } from "./page/options.ts";
import { bindToCurrentZone } from "./page/zone.ts";
import type { Method, Options } from "./types.ts";
import type * as Full from "./wasm/stillyou-full.js";

export type * from "./diagnostics-types.ts";

async function loadFull(options: Options) {
  const { wasm, settings } = await (await loadRuntime()).loadEngine(options, true);
  return { barrier: wasm.barrier, exports: wasm.exports as typeof Full, settings };
}

/** As `start` in `stillyou`, with a larger engine that can explain itself. */
export async function start(options: DiagnosticOptions = {}): Promise<DiagnosticWatch> {
  const { acquireInstance, createWatch } = await loadRuntime();
  const instance = await acquireInstance(options, true);
  const { barrier } = instance.wasm;
  const page = instance.page as Full.Page;
  const methods = [options.method ?? "default", ...(options.alsoLearn ?? [])];
  const readMethod = () => instance.run(() => page.method() as Method);
  /** The method to report once the engine has been freed. */
  let lastMethod = readMethod() ?? "default";
  function runOrThrow<Result>(callback: () => Result): Result {
    if (instance.isStopped) throw new StillYouError("stopped", "This stillyou watch has been stopped.");
    return barrier.runOrThrow("invalid-option", callback);
  }
  const extras: Pick<DiagnosticWatch, "method" | "setMethod" | "evidence" | "profile"> = {
    get method() {
      return readMethod() ?? lastMethod;
    },
    setMethod(method) {
      assertOption(methods.includes(method), `to switch to ${method}, name it in alsoLearn`);
      runOrThrow(() => page.setMethod(method));
      lastMethod = method;
    },
    evidence: () => instance.run(() => page.evidence()) ?? [],
    profile: () => runOrThrow(() => page.profile()),
  };
  // Spreading would freeze the getters at their present values.
  return Object.defineProperties(
    createWatch(instance),
    Object.getOwnPropertyDescriptors(extras),
  ) as DiagnosticWatch;
}

/** A separate engine that holds a profile, for trying out input that must not count. */
export async function createSandbox({ profile, ...options }: SandboxOptions): Promise<Sandbox> {
  const { barrier, exports, settings } = await loadFull(options);
  const runOrThrow = <Out>(enter: () => Out) => barrier.runOrThrow("invalid-option", enter);
  let engine: Full.Sandbox | undefined = runOrThrow(() => new exports.Sandbox(settings, profile));
  function withEngine<Out>(enter: (engine: Full.Sandbox) => Out): Out {
    const openEngine = engine;
    assertOption(openEngine, "this sandbox has been closed");
    return runOrThrow(() => enter(openEngine));
  }
  return {
    get state() {
      return withEngine((engine) => engine.state());
    },
    push: (events) => withEngine((engine) => engine.push([...events])),
    evidence: () => withEngine((engine) => engine.evidence()),
    simulate: ({ text, seed, startMs = 0 }) => withEngine((engine) => engine.simulate(text, seed, startMs)),
    close() {
      barrier.run(() => engine?.free());
      engine = undefined;
    },
  };
}

/** Decodes a stored profile, to show all that it holds. */
export async function inspectProfile(
  bytes: Uint8Array,
  { assets }: Pick<Options, "assets"> = {},
): Promise<ProfileContents> {
  assertOption(bytes instanceof Uint8Array, "inspectProfile needs a Uint8Array");
  const { barrier, exports } = await (await loadRuntime()).loadWasm(true, assets);
  return barrier.runOrThrow("invalid-option", () => (exports as typeof Full).inspectProfile(bytes));
}

/** Calls `onEvent` with exactly the events that an engine would be given. They show what was typed. */
export async function listen(
  onEvent: (event: TraceEvent) => void,
  { assets }: Pick<Options, "assets"> = {},
): Promise<Listening> {
  const boundOnEvent = bindToCurrentZone(onEvent);
  const { barrier, exports } = await loadFull({ assets });
  const documents = new Documents(barrier, (document) => exports.listen(barrier, document, boundOnEvent));
  documents.attach(document);
  let isStopped = false;
  return {
    attach(document) {
      if (isStopped) throw new StillYouError("stopped", "stillyou has stopped listening.");
      return documents.attach(document);
    },
    stop() {
      isStopped = true;
      documents.clear();
    },
  };
}

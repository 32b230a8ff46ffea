import type { DiagnosticOptions } from "../diagnostics-types.ts";
import type { Options, State } from "../types.ts";
import type { Page, PageBuilder } from "../wasm/stillyou.js";
import { Documents } from "./documents.ts";
import { type BackendResponse, Host } from "./host.ts";
import { loadEngine, type Wasm } from "./load.ts";
import { assertOption, resolveOptions } from "./options.ts";
import { yieldToMain } from "./yield.ts";
import { runInRootZone } from "./zone.ts";

/** The one engine behind all of a page's watches. */
export class Instance {
  /** It is set before any watch is created. */
  state!: State;
  /** For each watch that uses it, the function that notifies that watch of a change. */
  readonly watches = new Set<() => void>();
  readonly wasm: Wasm;
  readonly host: Host;
  readonly documents: Documents;
  readonly fetch: NonNullable<Options["fetch"]>;
  /** It is freed once the instance has stopped, so check `isStopped` or use `run`. */
  readonly page: Page;
  readonly #removeFaultListener: () => void;

  constructor(wasm: Wasm, builder: PageBuilder, settings: { endpoint: string }, fetch?: Options["fetch"]) {
    const { barrier, exports } = wasm;
    this.wasm = wasm;
    this.fetch = (input, init) => (fetch ?? globalThis.fetch)(input, init);
    this.host = new Host(settings.endpoint, this.fetch);
    const onState = (state: State) => (state.reason === "stopped" ? this.stop() : this.#publish(state));
    this.page = new exports.Page(builder, settings, this.host, barrier, onState);
    this.#removeFaultListener = barrier.onFault(() =>
      this.#publish({ ...this.state, status: "unknown", reason: "engine-failed" }),
    );
    this.documents = new Documents(barrier, (document) => this.page.attach(document));
  }

  get isStopped(): boolean {
    return this.state?.reason === "stopped";
  }

  /** Calls into the wasm, unless the instance has stopped or failed. */
  run<Result>(callback: (page: Page) => Result): Result | undefined {
    return this.isStopped ? undefined : this.wasm.barrier.run(() => callback(this.page));
  }

  /** Sends a request after all that are due. `argument` is a check's query string, or an answer's boolean. */
  async sendRequest(
    path: "session" | "check" | "export" | "delete" | "answer",
    argument?: string | boolean,
  ): Promise<BackendResponse | undefined> {
    if (this.isStopped) return undefined;
    return this.wasm.barrier.runAsync((onComplete) => this.page.sendRequest(path, argument, onComplete));
  }

  /** Signs a proof with the latest nonce. It is empty if there is no bound key. */
  async signProof(): Promise<string> {
    const request = this.run((page) => page.createProof());
    return request ? this.host.sign(request).catch(() => "") : "";
  }

  /** Stops the engine, and with it every watch. */
  stop(): void {
    if (this.isStopped) return;
    if (running?.instance === this) running = undefined;
    this.#publish({ ...this.state, status: "unknown", reason: "stopped" });
    this.#removeFaultListener();
    this.documents.clear();
    const { barrier } = this.wasm;
    barrier.run(() => {
      this.page.stop();
      // The page refers back to this object through the wasm's memory, so garbage collection never frees it.
      // A subscriber may have called `stop` from inside one of its methods, which must return first.
      queueMicrotask(() => barrier.run(() => this.page.free()));
    });
  }

  #publish(state: State): void {
    if (this.isStopped) return;
    this.state = Object.freeze(state);
    for (const notify of this.watches) notify();
  }
}

let running: { instance: Instance; settings: string; methods: string[] } | undefined;
/** Serializes the calls of `acquireInstance`, so that concurrent ones create one instance. */
let queue: Promise<unknown> = Promise.resolve();

/** The running instance, or else a new one. The caller must add itself to `watches` before it yields. */
export function acquireInstance(options: DiagnosticOptions, needsDiagnostics = false): Promise<Instance> {
  return runInRootZone(() => {
    const instance = queue.then(() => getOrCreateInstance(options, needsDiagnostics));
    // A caller that was cancelled while loading, as React's effects are, stops its watch before the next call.
    queue = instance.catch(() => {}).then(() => new Promise((resolve) => setTimeout(resolve)));
    return instance;
  });
}

async function getOrCreateInstance(options: DiagnosticOptions, needsDiagnostics: boolean): Promise<Instance> {
  const { alsoLearn, ...resolved } = resolveOptions(options);
  const [settings, methods] = [JSON.stringify(resolved), [resolved.method, ...alsoLearn]];
  if (running) {
    const { instance, methods: runningMethods } = running;
    instance.wasm.barrier.signal.throwIfAborted();
    assertOption(
      running.settings === settings &&
        methods.every((method) => runningMethods.includes(method)) &&
        (instance.wasm.isFull || !needsDiagnostics),
      "a watch with other options is running, so stop that one first",
    );
    return instance;
  }
  const loaded = await loadEngine(options, needsDiagnostics);
  const { barrier, exports } = loaded.wasm;
  // The first call of each wasm function and each browser API is slow, so every step has a task of its own.
  const runTask = <Result>(task: () => Result) =>
    yieldToMain().then(() => barrier.runOrThrow("asset-unavailable", task));
  const builder = await runTask(() => new exports.PageBuilder(loaded.settings));
  if (builder.needsFullEngine()) return getOrCreateInstance(options, true);
  while (await runTask(() => builder.runStep()));
  const instance = await runTask(() => new Instance(loaded.wasm, builder, loaded.settings, options.fetch));
  await runTask(() => instance.page.listen(window));
  await runTask(() => instance.page.start());
  instance.state = await runTask(() => Object.freeze(instance.page.getState()));
  running = { instance, settings, methods };
  await yieldToMain();
  instance.documents.attach(document);
  await yieldToMain();
  const response = await instance.sendRequest("session");
  if (instance.state.reason === "backend-unreachable") {
    console.warn(`stillyou: ${response?.message ?? `no backend responds at ${loaded.settings.endpoint}.`}`);
  }
  return instance;
}

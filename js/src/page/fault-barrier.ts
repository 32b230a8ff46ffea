import { StillYouError } from "../error.ts";
import { yieldToMain } from "./yield.ts";
import { addNativeListener, runInRootZone } from "./zone.ts";

/**
 * Keeps a fault in the wasm from the page. After a trap the wasm's memory may be in any state, so it is never
 * entered again. The Rust side calls `wrap`, `run`, `listen` and `yieldToMain` by name.
 */
export class FaultBarrier {
  readonly #failure = new AbortController();
  /** Quicker to read for each event than the signal. */
  #hasFailed = false;
  /** Aborts on the first fault. */
  readonly signal = this.#failure.signal;

  /** Marks the wasm as failed. */
  #fail(cause: unknown): void {
    if (this.#hasFailed) return;
    this.#hasFailed = true;
    const error = new StillYouError("engine-failed", "stillyou's engine failed, and has stopped.", { cause });
    console.error(error);
    this.#failure.abort(error);
  }

  /** Wraps `enter` so that any exception is a fault, and so that it does nothing after one. */
  wrap<In, Out>(enter: (input: In) => Out): (input: In) => Out | undefined {
    return (input) => {
      try {
        return this.#hasFailed ? undefined : enter(input);
      } catch (cause) {
        this.#fail(cause);
        return undefined;
      }
    };
  }

  /** Adds a passive listener in the capture phase, until a fault or a call of the returned function. */
  listen(target: EventTarget, name: string, listener: (event: Event) => void): () => void {
    return addNativeListener(target, name, listener, { capture: true, passive: true, signal: this.signal });
  }

  /** Calls `listener` at the first fault. Returns the function that removes it. */
  onFault(listener: () => void): () => void {
    return addNativeListener(this.signal, "abort", listener, {});
  }

  yieldToMain = yieldToMain;

  /** Calls `enter` as `wrap` does. */
  run<Out>(enter: () => Out): Out | undefined {
    return runInRootZone(() => this.wrap(enter)(undefined));
  }

  /** Calls `enter`, which may reject its input. That is no fault, and is thrown with `code`. */
  runOrThrow<Out>(code: "invalid-option" | "asset-unavailable", enter: () => Out): Out {
    try {
      this.signal.throwIfAborted();
      return runInRootZone(enter);
    } catch (cause) {
      if (cause instanceof WebAssembly.RuntimeError) this.#fail(cause);
      this.signal.throwIfAborted();
      throw new StillYouError(code, `stillyou: ${cause instanceof Error ? cause.message : cause}`, { cause });
    }
  }

  /** Resolves with the value that `begin` passes to its callback, or with `undefined` after a fault. */
  runAsync<Out>(begin: (onComplete: (result: Out) => void) => void): Promise<Out | undefined> {
    return new Promise((resolve) => {
      const removeListener = this.onFault(() => resolve(undefined));
      if (this.#hasFailed) resolve(undefined);
      this.run(() =>
        begin((result) => {
          removeListener();
          resolve(result);
        }),
      );
    });
  }
}

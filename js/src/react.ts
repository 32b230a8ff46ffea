"use client";

import { useEffect, useRef, useState } from "react";
import { type Options, type State, type Status, type StillYouError, start, type Watch } from "./index.ts";

/** What `useStillYou` takes: the options of `start`, and whether to start at all. */
export interface UseStillYouOptions extends Options {
  /** With `false` nothing is fetched, stored or listened to. Pass the person's consent. The default is `true`. */
  enabled?: boolean;
}

/** What `useStillYou` returns. */
export interface UseStillYouResult {
  /** `unknown` until the watch runs, and so during server rendering. */
  readonly status: Status;
  /** Whether to ask "was that you?" now, and to pass the reply to `watch.answer`. */
  readonly canAnswer: boolean;
  /** The latest state, once the watch runs. */
  readonly state?: State;
  /** The watch, once it runs. The hook stops it. */
  readonly watch?: Watch;
  /** Why the watch could not start. */
  readonly error?: StillYouError;
}

const NOT_RUNNING: UseStillYouResult = { status: "unknown", canAnswer: false };

/**
 * Watches for as long as the component is mounted, and renders it again when the state changes.
 * Components that pass the same options share one engine. The options may be written inline:
 * only a change in their values starts the watch anew.
 */
export function useStillYou({ enabled = true, ...options }: UseStillYouOptions = {}): UseStillYouResult {
  const [result, setResult] = useState(NOT_RUNNING);
  const latest = useRef(options);
  useEffect(() => {
    latest.current = options;
  });

  // Spelling out an asset's bytes would cost a megabyte of text at each render, so its length stands for it.
  const settings = JSON.stringify(options, (_, value) =>
    value instanceof Uint8Array ? value.length : value,
  );
  // biome-ignore lint/correctness/useExhaustiveDependencies: `settings` stands for the options in `latest`.
  useEffect(() => {
    if (!enabled) return;
    // An inline `fetch` is a new function at each render, and may close over a newer token.
    const fetch: Options["fetch"] = (input, init) => (latest.current.fetch ?? globalThis.fetch)(input, init);
    const stop = startAndSubscribe({ ...latest.current, fetch }, setResult);
    return () => {
      stop();
      setResult(NOT_RUNNING);
    };
  }, [enabled, settings]);

  return result;
}

/** Starts a watch and passes each result to `onResult`, until the returned function is called, which may be before it has loaded. */
function startAndSubscribe(options: Options, onResult: (result: UseStillYouResult) => void): () => void {
  let isCancelled = false;
  let cleanup = () => {};
  // StrictMode undoes its trial run before a microtask, so that run starts nothing.
  queueMicrotask(async () => {
    if (isCancelled) return;
    try {
      const watch = await start(options);
      if (isCancelled) return watch.stop();
      const unsubscribe = watch.subscribe((state) =>
        onResult({ status: state.status, canAnswer: state.canAnswer, state, watch }),
      );
      cleanup = () => {
        unsubscribe();
        watch.stop();
      };
    } catch (error) {
      if (!isCancelled) onResult({ ...NOT_RUNNING, error: error as StillYouError });
    }
  });
  return () => {
    isCancelled = true;
    cleanup();
  };
}

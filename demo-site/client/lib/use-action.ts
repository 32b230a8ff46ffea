import { useRef, useState } from "react";
import { describeError } from "./errors.ts";

/** Runs one asynchronous action at a time, and keeps the message of the last one that failed. */
export function useAction() {
  const [error, setError] = useState("");
  const [isBusy, setIsBusy] = useState(false);
  // State updates are deferred, so two events in one task would both read `isBusy` as false.
  const isRunning = useRef(false);

  async function runAction(action: () => Promise<unknown>): Promise<void> {
    if (isRunning.current) return;
    isRunning.current = true;
    setIsBusy(true);
    setError("");
    try {
      await action();
    } catch (failure) {
      setError(describeError(failure));
    } finally {
      isRunning.current = false;
      setIsBusy(false);
    }
  }

  return { runAction, isBusy, error };
}

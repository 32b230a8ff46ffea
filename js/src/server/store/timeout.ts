import { STORE_TIMEOUT_MS } from "../limits.ts";
import { Refusal } from "../refusal.ts";
import { StoreError } from "./error.ts";

/**
 * Runs `operation` on the store with a timeout, since a store that hangs would hang every guarded route.
 * It rejects only with a StoreError, or with a Refusal that `operation` threw.
 */
export function runWithTimeout<T>(operation: () => Promise<T>, timeoutMs = STORE_TIMEOUT_MS): Promise<T> {
  return new Promise((resolve, reject) => {
    const onTimeout = () => reject(new StoreError("timeout", "The store did not answer in time."));
    const timer = setTimeout(onTimeout, timeoutMs);
    operation().then(
      (result) => {
        clearTimeout(timer);
        resolve(result);
      },
      (cause) => {
        clearTimeout(timer);
        const isExpected = cause instanceof Refusal || cause instanceof StoreError;
        reject(isExpected ? cause : new StoreError("failed", "The store failed.", { cause }));
      },
    );
  });
}

import { useSyncExternalStore } from "react";

function subscribeToHash(listener: () => void): () => void {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

/** `location.hash`, kept up to date. */
export function useHash(): string {
  return useSyncExternalStore(subscribeToHash, () => location.hash);
}

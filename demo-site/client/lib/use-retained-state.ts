import type { ChangeEvent } from "react";
import { Store, useStore } from "./store.ts";

const stores = new Map<string, Store<unknown>>();

/** Like `useState`, but the value outlives its component, until the next page load. It is never written to disk. */
export function useRetainedState<Value>(key: string, initialValue: Value): [Value, (value: Value) => void] {
  const store = (stores.get(key) ?? new Store(initialValue)) as Store<Value>;
  stores.set(key, store as Store<unknown>);
  return [useStore(store), store.set];
}

/** The props that make a textarea keep its text under `key`, across navigation and a lock. */
export function useDraftProps(key: string) {
  const [value, setValue] = useRetainedState(key, "");
  return {
    value,
    onChange: ({ target }: ChangeEvent<HTMLTextAreaElement>) => setValue(target.value),
  };
}

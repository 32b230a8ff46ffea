// Angular runs change detection after every callback that was registered in its zone.js zone.
// Without zone.js, each of these functions does the plain thing.

/** The part of zone.js's global `Zone` that is used here. An app may have another global of that name. */
interface ZoneGlobal {
  root?: { run?<Result>(callback: () => Result): Result };
  current?: { wrap?<Callback>(callback: Callback, source: string): Callback };
  __symbol__?(name: string): string;
}

const getZone = () => (globalThis as { Zone?: ZoneGlobal }).Zone;

/** Calls `callback` in the root zone, so that no timer, request or observer that it starts belongs to the app's. */
export function runInRootZone<Result>(callback: () => Result): Result {
  const root = getZone()?.root;
  return root?.run ? root.run(callback) : callback();
}

/** Returns a function that calls the app's `callback` in the zone that is current now. */
export function bindToCurrentZone<Callback>(callback: Callback): Callback {
  return (callback && getZone()?.current?.wrap?.(callback, "stillyou")) ?? callback;
}

/**
 * Adds a listener that zone.js does not see, and returns the function that removes it. zone.js merges a target's
 * listeners under the options of the first, so a passive one of ours would disable the app's `preventDefault`.
 */
export function addNativeListener<Type extends Event>(
  target: EventTarget,
  name: string,
  listener: (event: Type) => void,
  options: AddEventListenerOptions,
): () => void {
  const call = (method: "addEventListener" | "removeEventListener") => {
    const { prototype } = EventTarget;
    const original = Reflect.get(prototype, getZone()?.__symbol__?.(method) ?? method);
    (original ?? prototype[method]).call(target, name, listener, options);
  };
  call("addEventListener");
  return () => call("removeEventListener");
}

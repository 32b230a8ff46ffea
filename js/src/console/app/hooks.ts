import { createContext } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { type ApiError, type Queries, requestJson, toQueryString } from "./api.ts";

/** Lets any component reload every query on the page. */
export const RefreshContext = createContext({
  /** Increases with each refresh. */
  revision: 0,
  /** Reloads all queries, and announces `message`. */
  refresh(_message?: string): void {},
});

/** The state of a query. It is loading while it has neither `data` nor `error`. */
export interface Query<Data> {
  data?: Data;
  error?: ApiError;
}

/** Loads a GET route. During a refresh the previous data stays, so that the focus is not lost. */
export function useQuery<Route extends keyof Queries>(
  route: Route,
  parameters: Parameters<typeof toQueryString>[0] = {},
): Query<Queries[Route]> {
  const { revision } = useContext(RefreshContext);
  const path = route + toQueryString(parameters);
  const [result, setResult] = useState<Query<Queries[Route]> & { path?: string; revision?: number }>({});

  useEffect(() => {
    let isCurrent = true;
    requestJson(path).then(
      (data) => isCurrent && setResult({ path, revision, data: data as Queries[Route] }),
      (error) => isCurrent && setResult({ path, revision, error }),
    );
    return () => {
      isCurrent = false;
    };
  }, [path, revision]);

  const isRetrying = result.error && result.revision !== revision;
  return result.path === path && !isRetrying ? result : {};
}

/** Runs one action at a time, and keeps the message of the last one that failed. */
export function useAction() {
  const [state, setState] = useState({ isBusy: false, error: "" });
  // State updates are deferred, so both clicks of a double click could read `isBusy` as false.
  const isRunning = useRef(false);

  async function runAction(action: () => Promise<unknown>): Promise<void> {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ isBusy: true, error: "" });
    const error = await action().then(
      () => "",
      (failure: Error) => failure.message,
    );
    isRunning.current = false;
    setState({ isBusy: false, error });
  }

  return { ...state, runAction };
}

/** The view and its parameters, from a hash such as `#alarms?label=none`. */
export function useRoute(): { view: string; parameters: URLSearchParams } {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const updateHash = () => setHash(location.hash);
    addEventListener("hashchange", updateHash);
    updateHash();
    return () => removeEventListener("hashchange", updateHash);
  }, []);
  const [view = "", ...query] = hash.slice(1).split("?");
  return { view: view || "overview", parameters: new URLSearchParams(query.join("?")) };
}

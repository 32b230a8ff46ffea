import { StillYouError } from "./error.ts";

/** Shared, so that calls go on in the order in which they were made. Separate imports may resolve in any. */
let runtime: Promise<typeof import("./page/runtime.ts")> | undefined;

/** Checks that the engine can run here, and only then downloads the script that runs it. */
export async function loadRuntime() {
  if (typeof document === "undefined") {
    throw new StillYouError(
      "no-browser",
      "stillyou runs in a page. Start it from an effect or an event handler.",
    );
  }
  if (!globalThis.isSecureContext) {
    throw new StillYouError(
      "insecure-context",
      "stillyou needs WebCrypto, so serve the page over HTTPS or from localhost.",
    );
  }
  if (typeof WebAssembly === "undefined") {
    throw new StillYouError(
      "no-webassembly",
      "stillyou needs WebAssembly, which this browser lacks or has switched off.",
    );
  }
  runtime ??= import("./page/runtime.ts").catch((cause: unknown) => {
    runtime = undefined;
    throw new StillYouError("asset-unavailable", "stillyou could not download its script.", { cause });
  });
  return runtime;
}

import { loadRuntime } from "./lazy.ts";
import type { Options, Watch } from "./types.ts";

export { type ErrorCode, StillYouError } from "./error.ts";
export type * from "./types.ts";

/**
 * Starts watching the keyboard and the mouse. Call it once the person has consented: until then nothing is
 * fetched, stored or listened to.
 *
 * It resolves once the engine has loaded and the backend has responded or failed to. Calls with the same options
 * share one engine.
 *
 * @throws {StillYouError} if the engine cannot run here. A backend that is down is not an error, but a reason.
 */
export async function start(options: Options = {}): Promise<Watch> {
  const { acquireInstance, createWatch } = await loadRuntime();
  return createWatch(await acquireInstance(options));
}

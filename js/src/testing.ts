/** `stillyou/testing`: what an app needs to test its own step-up without a browser. */

export { type TestClock, testClock } from "./testing/clock.ts";
export { memoryStore } from "./testing/memory-store.ts";
export { setStatus } from "./testing/set-status.ts";

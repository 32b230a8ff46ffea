// All that `start` loads on assertOption, as one chunk.
export { acquireInstance } from "./instance.ts";
export { loadEngine, loadWasm } from "./load.ts";
export { createWatch } from "./watch.ts";

import { sqliteStore } from "../server/store/sqlite.ts";
import type { Store } from "../server/store/store.ts";

/** A store that lasts as long as the process, even past `close`. For tests only: a restart would clear every latch. */
export function memoryStore(): Store {
  return { ...sqliteStore(":memory:"), close: async () => {} };
}

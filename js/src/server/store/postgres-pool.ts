/** Shares the app's `pg` pool, so that a database that stops answering cannot use up the app's connections. */

import type { PostgresPool, PostgresPoolClient } from "kysely";
import pLimit from "p-limit";
import { STORE_TIMEOUT_MS } from "../limits.ts";
import { StoreError } from "./error.ts";

interface ErrorEmitter {
  on(event: "error", listener: () => void): unknown;
}

interface PoolClient extends ErrorEmitter {
  query(config: { text: string; values: unknown[] }): Promise<unknown>;
  release(destroy?: boolean): void;
}

/** What the store needs of a `pg` pool. */
export interface Pool extends ErrorEmitter {
  readonly options: { max?: number; connectionTimeoutMillis?: number };
  connect(): Promise<PoolClient>;
}

/** Returns a function that creates a Kysely pool. All of those together hold at most half of `pool`'s connections. */
export function sharePool(pool: Pool): (queryTimeoutMs: number) => PostgresPool {
  const limitConcurrency = pLimit(Math.max(1, Math.floor((pool.options.max ?? 10) / 2)));
  ignoreErrorEvents(pool);

  return (queryTimeoutMs) => ({
    options: {},
    end: async () => {},
    connect() {
      const deadline = performance.now() + STORE_TIMEOUT_MS;
      return new Promise((resolve, reject) => {
        limitConcurrency(async () => {
          if (performance.now() > deadline)
            throw new StoreError("timeout", "No connection became free in time.");
          const client = await connectWithTimeout(pool);
          await new Promise<void>((onRelease) => resolve(adaptForKysely(client, queryTimeoutMs, onRelease)));
        }).catch(reject);
      });
    },
  });
}

/** `pg` has no timeout for a single `connect`, but reads the pool's option during the call. */
function connectWithTimeout(pool: Pool): Promise<PoolClient> {
  const { connectionTimeoutMillis } = pool.options;
  pool.options.connectionTimeoutMillis ||= STORE_TIMEOUT_MS;
  try {
    return pool.connect();
  } finally {
    pool.options.connectionTimeoutMillis = connectionTimeoutMillis;
  }
}

/** A connection on which a query has failed or timed out is destroyed at its release, since it may still be busy. */
function adaptForKysely(
  client: PoolClient,
  queryTimeoutMs: number,
  onRelease: () => void,
): PostgresPoolClient {
  let hasFailed = false;
  ignoreErrorEvents(client);
  async function query(text: string, values: unknown[]): Promise<unknown> {
    const config = { text, values, query_timeout: queryTimeoutMs };
    try {
      return await client.query(config);
    } catch (error) {
      hasFailed = true;
      throw error;
    }
  }
  return {
    query: query as unknown as PostgresPoolClient["query"],
    release() {
      client.release(hasFailed);
      onRelease();
    },
  };
}

const emittersWithListener = new WeakSet<ErrorEmitter>();

/**
 * `pg` reports a lost connection as an `error` event, which ends the process if it has no listener. It needs no
 * handling: the affected query fails by itself, and the pool replaces the connection.
 */
function ignoreErrorEvents(emitter: ErrorEmitter): void {
  if (!emittersWithListener.has(emitter)) emitter.on("error", () => {});
  emittersWithListener.add(emitter);
}

/** The endorsement frame reads the device key by these names too. */
const DATABASE = "stillyou";
const STORE = "keys";

/** Safari has been known never to respond: https://bugs.webkit.org/show_bug.cgi?id=226547 */
const TIMEOUT_MS = 10_000;

/**
 * Runs one IndexedDB transaction, and resolves with the result of the request that `run` returns once it has
 * committed. The connection is then closed, since an open one can keep a page out of the back/forward cache.
 */
export function runTransaction<Value>(
  run: (store: IDBObjectStore) => IDBRequest,
): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    AbortSignal.timeout(TIMEOUT_MS).onabort = reject;
    const opening = indexedDB.open(DATABASE);
    opening.onerror = reject;
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onsuccess = () => {
      try {
        const transaction = opening.result.transaction(STORE, "readwrite");
        const request = run(transaction.objectStore(STORE));
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = reject;
      } catch (error) {
        reject(error);
      }
      opening.result.close();
    };
  });
}

import type { Page } from "@playwright/test";

/** All that the page's origin stores. Binary values are given as Latin-1 text. */
export const readStorage = (page: Page) =>
  page.evaluate(async () => {
    const getResult = <Value>(request: IDBRequest<Value>) =>
      new Promise<Value>((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const decode = (bytes?: ArrayBuffer) => new TextDecoder("latin1").decode(bytes);
    const database = await getResult(indexedDB.open("stillyou"));
    const store = database.transaction("keys").objectStore("keys");
    const [entryNames, pair, record] = await Promise.all([
      getResult(store.getAllKeys()),
      getResult(store.get("device")),
      getResult(store.get("record")),
    ]);
    database.close();
    const exports = await Promise.allSettled(
      [pair.privateKey, record?.key].map((key) => crypto.subtle.exportKey("jwk", key)),
    );
    const algorithm = { name: "AES-GCM", iv: record?.iv };
    return {
      databaseCount: (await indexedDB.databases()).length,
      entryNames,
      exportableKeyCount: exports.filter(({ status }) => status === "fulfilled").length,
      recordFields: Object.keys(record ?? {}),
      ciphertext: decode(record?.ciphertext),
      /** A script of the origin can use the record's key, though it cannot export it. */
      plaintext: decode(record && (await crypto.subtle.decrypt(algorithm, record.key, record.ciphertext))),
      webStorage: [localStorage, sessionStorage]
        .flatMap((storage) => Object.values<string>({ ...storage }))
        .map((value) => atob(value.replaceAll("-", "+").replaceAll("_", "/"))),
    };
  });

import { runTransaction } from "./database.ts";

const NAME = "record";

/** The record as IndexedDB holds it. Its key is non-extractable, and is erased with it. */
interface SealedRecord {
  key: CryptoKey;
  iv: Uint8Array<ArrayBuffer>;
  ciphertext: ArrayBuffer;
}

/** The device's record: the cached profile and the pending counts. Rejects if it cannot be read. */
export async function loadRecord(): Promise<Uint8Array | undefined> {
  const sealed = await runTransaction<SealedRecord>((store) => store.get(NAME));
  if (!sealed) return undefined;
  const { key, iv, ciphertext } = sealed;
  return new Uint8Array(await crypto.subtle.decrypt({ name: "AES-GCM", iv }, key, ciphertext));
}

/** Encrypts and stores the device's record. Without `bytes` it erases the record. */
export async function saveRecord(bytes?: Uint8Array<ArrayBuffer>): Promise<unknown> {
  if (!bytes) return runTransaction((store) => store.delete(NAME));
  const key = await crypto.subtle.generateKey({ name: "AES-GCM", length: 256 }, false, [
    "encrypt",
    "decrypt",
  ]);
  const iv = crypto.getRandomValues(new Uint8Array(12));
  const ciphertext = await crypto.subtle.encrypt({ name: "AES-GCM", iv }, key, bytes);
  return runTransaction((store) => store.put({ key, iv, ciphertext } satisfies SealedRecord, NAME));
}

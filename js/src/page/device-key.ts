import { runTransaction } from "./database.ts";

const NAME = "device";
const ES256 = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };

/** The P-256 key that all tabs of this origin sign with. Script can use it, but not read it. */
export interface DeviceKey {
  pair: CryptoKeyPair;
  jwk: JsonWebKey;
  /** As RFC 7638 defines it. */
  thumbprint: string;
  /** Distinguishes this device from the user's others in their profile. */
  device: number;
  /** False if IndexedDB is unavailable, so that the key ends with the page. */
  isStored: boolean;
}

/** The stored key. If there is none, `fallback` or else a new key is stored. */
export async function loadDeviceKey(fallback?: CryptoKeyPair): Promise<DeviceKey> {
  const readPair = () => runTransaction<CryptoKeyPair>((store) => store.get(NAME));
  const createPair = async () => (fallback ??= await crypto.subtle.generateKey(ES256, false, ["sign"]));
  const stored = await readPair()
    .then(async (found) => {
      if (found) return found;
      // `add` never overwrites, so of tabs that start at once the first wins, and all read its key.
      const created = await createPair();
      return runTransaction((store) => store.add(created, NAME)).then(readPair, readPair);
    })
    .catch(() => undefined);
  const pair = stored ?? (await createPair());
  const jwk = await crypto.subtle.exportKey("jwk", pair.publicKey);
  const digest = await crypto.subtle.digest("SHA-256", encodeJson(jwk, ["crv", "kty", "x", "y"]));
  const device = encodeJson(jwk).reduce((hash, byte) => (hash * 31 + byte) >>> 0, 0);
  return { pair, jwk, thumbprint: encodeBase64Url(digest), device, isStored: !!stored };
}

/** A compact JWS of the given kind, with the public key in its header. */
export async function signMessage({ pair, jwk }: DeviceKey, kind: string, claims: object): Promise<string> {
  const header = { alg: "ES256", typ: `stillyou-${kind}+jwt`, jwk };
  const content = [header, claims].map((part) => encodeBase64Url(encodeJson(part).buffer)).join(".");
  const signature = await crypto.subtle.sign(ES256, pair.privateKey, new TextEncoder().encode(content));
  return `${content}.${encodeBase64Url(signature)}`;
}

function encodeJson(value: object, members?: string[]) {
  return new TextEncoder().encode(JSON.stringify(value, members));
}

/** `Uint8Array.prototype.toBase64` is newer than the oldest supported browsers. */
function encodeBase64Url(buffer: ArrayBuffer): string {
  let binary = "";
  for (let offset = 0; offset < buffer.byteLength; offset += 8192) {
    binary += Reflect.apply(
      String.fromCharCode,
      undefined,
      new Uint8Array(buffer.slice(offset, offset + 8192)),
    );
  }
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

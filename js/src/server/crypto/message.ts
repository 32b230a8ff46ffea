import { hash } from "node:crypto";
import { compactVerify, decodeProtectedHeader, errors, importJWK } from "jose";
import QuickLRU from "quick-lru";
import * as v from "valibot";
import { Refusal } from "../refusal.ts";
import { CLAIMS, type Claims, type Kind, PUBLIC_KEY } from "./claims.ts";
import type { Nonce, Nonces } from "./nonce.ts";
import { getThumbprint } from "./tag.ts";

/** A message whose signature matches its own key. The session's rules decide whether that key counts. */
export interface Message<K extends Kind = Kind> {
  readonly kind: K;
  /** The thumbprint of the public key. */
  readonly keyId: string;
  readonly nonce: Nonce;
  readonly claims: Claims<K>;
}

/** A message that carries a verdict. */
export type Decision = Message<"decision" | "proof">;

/** Verifies a compact JWS, signed on `expectedOrigin` if that is given, or throws a Refusal. */
export type VerifyMessage = <K extends Kind>(
  kind: K,
  jws: string,
  now: number,
  expectedOrigin?: string,
) => Promise<Message<K>>;

interface ImportedKey {
  readonly id: string;
  readonly publicKey: Awaited<ReturnType<typeof importJWK>>;
}

const ALGORITHM = "ES256";
/** By the hash of the kind and the encoded header. Importing a key costs about as much as verifying with it. */
const importedKeys = new QuickLRU<string, ImportedKey>({ maxSize: 16_384 });
const utf8 = new TextDecoder();

/** Creates a verifier that accepts messages signed on one of `origins`. */
export function createVerifier(origins: ReadonlySet<string>, nonces: Nonces): VerifyMessage {
  return async (kind, jws, now, expectedOrigin) => {
    const { keyId, payload } = await verifySignature(kind, jws);
    const claims = parseFields(CLAIMS[kind], payload, "payload");
    if (!origins.has(claims.origin) || claims.origin !== (expectedOrigin ?? claims.origin)) {
      throw new Refusal("wrong_origin");
    }
    return { kind, keyId, nonce: nonces.read(claims.nonce, now), claims };
  };
}

async function verifySignature(kind: Kind, jws: string): Promise<{ keyId: string; payload: unknown }> {
  try {
    const { id, publicKey } = await getHeaderKey(kind, jws);
    const { payload } = await compactVerify(jws, publicKey, { algorithms: [ALGORITHM] });
    return { keyId: id, payload: JSON.parse(utf8.decode(payload)) };
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (error instanceof errors.JWSSignatureVerificationFailed) throw new Refusal("bad_signature");
    throw new Refusal("malformed");
  }
}

async function getHeaderKey(kind: Kind, jws: string): Promise<ImportedKey> {
  const cacheKey = hash("sha256", kind + jws.slice(0, jws.indexOf(".") + 1), "base64");
  const cached = importedKeys.get(cacheKey);
  if (cached) return cached;
  const header = decodeProtectedHeader(jws);
  if (header.alg !== ALGORITHM) throw new Refusal("wrong_algorithm");
  if (header.typ !== `stillyou-${kind}+jwt`) throw new Refusal("wrong_type");
  const jwk = parseFields(PUBLIC_KEY, header.jwk, "jwk header");
  const key = { id: getThumbprint(jwk.x, jwk.y), publicKey: await importJWK(jwk, ALGORITHM) };
  importedKeys.set(cacheKey, key);
  return key;
}

/** The refusal names the field but never its value, which would end up in the app's logs. */
function parseFields<Schema extends v.GenericSchema>(
  schema: Schema,
  input: unknown,
  partName: string,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, input, { abortEarly: true });
  if (result.success) return result.output;
  const field = v.getDotPath(result.issues[0]);
  throw new Refusal(
    "malformed",
    `The ${partName} ${field ? `has no valid \`${field}\`` : "is not an object"}.`,
  );
}

/** The document in which one origin's device key endorses the same browser's key on another origin. */

import { hash } from "node:crypto";
import { Refusal } from "../refusal.ts";
import { createResponse, type HttpResponse } from "./exchange.ts";

// This is text, not a function's source, so that the app's bundler cannot make it depend on helpers.
const SCRIPT = `
const { nonce, endorsedKey, endorsedOrigin } = JSON.parse(document.getElementById("claims").textContent);
const encodeBytes = (bytes) =>
  btoa(String.fromCharCode(...new Uint8Array(bytes))).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
const encodeJson = (value) => encodeBytes(new TextEncoder().encode(JSON.stringify(value)));
const getResult = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
    request.onupgradeneeded = () => request.transaction.abort();
  });
async function signEndorsement() {
  const database = await getResult(indexedDB.open("stillyou"));
  const keyRequest = database.transaction("keys").objectStore("keys").get("device");
  database.close();
  const { publicKey, privateKey } = await getResult(keyRequest);
  const header = { alg: "ES256", typ: "stillyou-endorsement+jwt", jwk: await crypto.subtle.exportKey("jwk", publicKey) };
  const claims = { origin: location.origin, nonce, tab: "frame", seq: 0, endorsedKey, endorsedOrigin };
  const input = encodeJson(header) + "." + encodeJson(claims);
  const algorithm = { name: "ECDSA", hash: "SHA-256" };
  return input + "." + encodeBytes(await crypto.subtle.sign(algorithm, privateKey, new TextEncoder().encode(input)));
}
signEndorsement()
  .catch(() => null)
  .then((stillyouEndorsement) => parent.postMessage({ stillyouEndorsement }, endorsedOrigin));
`;
const SCRIPT_HASH = hash("sha256", SCRIPT, "base64");

/** Renders the frame for the `key` and `origin` of `query`. Only that origin receives the endorsement. */
export function renderEndorsementFrame(
  query: URLSearchParams,
  nonce: string,
  origins: ReadonlySet<string>,
): HttpResponse {
  const endorsedKey = query.get("key") ?? "";
  const endorsedOrigin = query.get("origin") ?? "";
  if (!origins.has(endorsedOrigin)) throw new Refusal("wrong_origin");
  if (!/^[\w-]{43}$/.test(endorsedKey)) throw new Refusal("malformed", "The query has no valid `key`.");
  const claims = JSON.stringify({ nonce, endorsedKey, endorsedOrigin });
  const body = `<!doctype html><title>stillyou</title><script id="claims" type="application/json">${claims}</script><script>${SCRIPT}</script>`;
  return createResponse(
    200,
    { contentType: "text/html; charset=utf-8", body },
    {
      "content-security-policy": `default-src 'none'; script-src 'sha256-${SCRIPT_HASH}'; frame-ancestors ${[...origins].join(" ")}`,
      // A parent with Cross-Origin-Embedder-Policy can embed only a frame that has both of these.
      "cross-origin-embedder-policy": "require-corp",
      "cross-origin-resource-policy": "same-site",
    },
  );
}

/** The baseline: the same HTTP stack and JWS library, with every key kept imported, and nothing else. */

import { type CompactJWSHeaderParameters, compactVerify, importJWK } from "jose";
import { listenForParent } from "../../tests/server/support/listen.ts";

const keys = new Map<string | undefined, ReturnType<typeof importJWK>>();

function getKey({ jwk = {} }: CompactJWSHeaderParameters) {
  const key = keys.get(jwk.x) ?? importJWK(jwk, "ES256");
  keys.set(jwk.x, key);
  return key;
}

listenForParent(async (request) => {
  await compactVerify(JSON.parse(await request.text()).message, getKey, { algorithms: ["ES256"] });
  return Response.json({});
});

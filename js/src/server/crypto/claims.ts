/** The claims of each kind of signed message. */

import * as v from "valibot";

const createBase64urlSchema = (minLength: number, maxLength: number) =>
  v.pipe(v.string(), v.minLength(minLength), v.maxLength(maxLength), v.regex(/^[\w-]*$/));
const digest = createBase64urlSchema(43, 43);
const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const magnitude = v.pipe(v.number(), v.finite(), v.minValue(0));
const deletion = v.nullish(createBase64urlSchema(1, 43));

const common = { origin: v.string(), nonce: v.string(), tab: createBase64urlSchema(1, 32), seq: count };
const decision = v.object({
  ...common,
  verdict: v.picklist(["learning", "owner", "unknown", "intruder"]),
  reason: v.nullish(v.pipe(v.string(), v.regex(/^[a-z0-9_-]{1,40}$/))),
  profile: v.nullable(digest),
  suspicion: v.number(),
  presses: count,
  strokes: count,
  limit: v.nullish(magnitude),
  recognizedAge: v.nullish(magnitude),
  automated: v.nullish(count),
  keysProgress: v.nullish(magnitude),
  mouseProgress: v.nullish(magnitude),
  falseAlarmsPerHour: v.nullish(magnitude),
  modality: v.nullish(v.picklist(["keys", "mouse"])),
  riseSeconds: v.nullish(magnitude),
});

/** The schema of the payload, by kind. */
export const CLAIMS = {
  bind: v.object({
    ...common,
    consent: v.nullish(v.pipe(v.string(), v.maxLength(200))),
    cached: v.nullish(digest),
    endorsement: v.nullish(v.string()),
    deletion,
  }),
  endorsement: v.object({ ...common, endorsedKey: digest, endorsedOrigin: v.string() }),
  decision,
  proof: decision,
  profile: v.object({
    ...common,
    base: v.nullable(digest),
    data: createBase64urlSchema(0, Infinity),
    deletion,
  }),
  answer: v.object({ ...common, wasMe: v.boolean() }),
  export: v.object(common),
  delete: v.object(common),
};

/** The schema of the `jwk` header. */
export const PUBLIC_KEY = v.object({ kty: v.literal("EC"), crv: v.literal("P-256"), x: digest, y: digest });

/** The kinds of signed message. */
export type Kind = keyof typeof CLAIMS;

/** The payload of a message of kind `K`. */
export type Claims<K extends Kind> = v.InferOutput<(typeof CLAIMS)[K]>;

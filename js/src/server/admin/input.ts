/** The schemas of the admin API's input, which its methods and its routes share. */

import * as v from "valibot";

/** Invalid input to an admin method. The routes answer it with a 400. */
export class InputError extends TypeError {}

const createIntegerSchema = (min: number, max: number) => {
  const message = `must be an integer from ${min} to ${max}`;
  return v.pipe(v.number(message), v.integer(message), v.minValue(min, message), v.maxValue(max, message));
};
const text = v.pipe(v.string("must be a string"), v.maxLength(2048, "must have at most 2048 characters"));
const identifier = v.pipe(text, v.regex(/^[\w-]+$/, "is not valid"));
const userId = v.union(
  [
    v.pipe(v.string(), v.nonEmpty("must not be empty")),
    v.pipe(v.number(), v.safeInteger("must be an integer")),
    v.bigint(),
  ],
  "must be a string or an integer",
);
const page = { cursor: v.optional(identifier), limit: v.optional(createIntegerSchema(1, 200)) };
const defineInput = <Entries extends v.ObjectEntries>(entries: Entries) => v.object(entries, "is required");

/** The schema of each method's input. */
export const INPUTS = {
  overview: defineInput({ days: v.optional(createIntegerSchema(1, 400), 7) }),
  page: defineInput(page),
  alarms: defineInput({
    ...page,
    userId: v.optional(userId),
    label: v.optional(v.picklist(["true", "false", "none"], 'must be "true", "false" or "none"')),
  }),
  users: defineInput({ ...page, cursor: v.optional(text), prefix: v.optional(text) }),
  user: defineInput({ userId }),
  device: defineInput({ deviceId: identifier }),
  label: defineInput({
    alarmId: identifier,
    label: v.nullable(v.picklist(["true", "false"], 'must be "true", "false" or null')),
  }),
  enforcement: v.variant(
    "mode",
    [
      defineInput({ mode: v.picklist(["default", "observe", "everybody"]) }),
      defineInput({ mode: v.literal("percentage"), percentage: createIntegerSchema(0, 100) }),
    ],
    'must be "default", "observe", "percentage" or "everybody"',
  ),
  action: defineInput({ operator: v.optional(text, "app") }),
};

/** Validates `input`, or throws an InputError that names the field. */
export function parseInput<Schema extends v.GenericSchema>(
  schema: Schema,
  input: unknown,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, input, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const field = v.getDotPath(issue);
  throw new InputError(field ? `\`${field}\` ${issue.message}.` : "The input must be an object.");
}

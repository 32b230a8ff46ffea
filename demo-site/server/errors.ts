import { vValidator } from "@hono/valibot-validator";
import { HTTPException } from "hono/http-exception";
import type { ClientErrorStatusCode } from "hono/utils/http-status";
import type { GenericSchema } from "valibot";

/** Ends the request with a `message` that the page can show to the visitor. */
export function throwHttpError(status: ClientErrorStatusCode, message: string): never {
  throw new HTTPException(status, { message });
}

/** Middleware that rejects a JSON body that does not match `schema`, with the message of its first issue. */
export function validateJson<Schema extends GenericSchema>(schema: Schema) {
  return vValidator("json", schema, (result) => {
    if (!result.success) throwHttpError(400, result.issues[0].message);
  });
}

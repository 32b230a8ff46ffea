import type { DiagnosticOptions } from "../diagnostics-types.ts";
import { StillYouError } from "../error.ts";

const METHODS = ["default", "fridman", "locklear"];

/** Throws `invalid-option` with the message unless the condition holds. */
export function assertOption(condition: unknown, message: string): asserts condition {
  if (!condition) throw new StillYouError("invalid-option", `stillyou: ${message}.`);
}

/** The options that say what a watch does, checked and with their defaults. Equal ones give equal JSON. */
export function resolveOptions(options: DiagnosticOptions) {
  const { endpoint = "/stillyou", method = "default", alsoLearn = [], learning = true } = options;
  const { falseAlarmsPerHour, consent } = options;
  for (const name of [method, ...alsoLearn]) {
    assertOption(METHODS.includes(name), `the method must be one of ${METHODS.join(", ")}, not ${name}`);
  }
  assertOption(typeof endpoint === "string" || endpoint instanceof URL, "endpoint must be a path or a URL");
  assertOption(typeof learning === "boolean", "learning must be true or false");
  assertOption(
    falseAlarmsPerHour === undefined ||
      (typeof falseAlarmsPerHour === "number" && falseAlarmsPerHour > 0 && falseAlarmsPerHour <= 60),
    "falseAlarmsPerHour must be a number above 0, and at most 60",
  );
  assertOption(
    consent === undefined || (typeof consent === "string" && consent.length <= 200),
    "consent must be a string of up to 200 characters",
  );
  assertOption(
    options.fetch === undefined || typeof options.fetch === "function",
    "fetch must be a function",
  );
  return { endpoint: resolveEndpoint(endpoint), method, alsoLearn, learning, falseAlarmsPerHour, consent };
}

/** A single-page app changes its address, and a relative endpoint must not move with it. */
function resolveEndpoint(endpoint: string | URL): string {
  try {
    const url = new URL(endpoint, document.baseURI);
    assertOption(!url.search && !url.hash, "endpoint must have no query or fragment");
    return url.href.replace(/\/+$/, "");
  } catch (error) {
    assertOption(error instanceof StillYouError, `endpoint must be a path or a URL, not ${endpoint}`);
    throw error;
  }
}

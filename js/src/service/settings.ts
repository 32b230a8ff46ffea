/** The service's settings, from environment variables. `createStillYou` checks those that are its own options. */

import * as v from "valibot";

const MIN_TOKEN_LENGTH = 16;

const addDescription = <Schema extends v.GenericSchema>(schema: Schema, text: string) =>
  v.pipe(schema, v.description(text));

const List = v.pipe(
  v.string(),
  v.transform((text) => text.split(",").map((item) => item.trim())),
);
const Flag = v.pipe(
  v.picklist(["true", "false"], "must be true or false"),
  v.transform((text) => text === "true"),
);
const WholeNumber = v.pipe(v.string(), v.digits("must be a whole number"), v.toNumber());
const Token = v.pipe(
  v.string(),
  v.regex(
    new RegExp(`^[!-~]{${MIN_TOKEN_LENGTH},}$`),
    `must have ${MIN_TOKEN_LENGTH} or more random ASCII characters. Try: openssl rand -hex 32`,
  ),
);
const createUrlSchema = (scheme: RegExp, example: string) =>
  v.pipe(
    v.string(),
    v.check((text) => scheme.test(text) && URL.canParse(text), `must be a URL such as ${example}`),
  );

const VARIABLES = {
  STILLYOU_SECRET: addDescription(
    v.string(),
    "32 or more random characters that seal stored profiles. Required.",
  ),
  STILLYOU_ORIGIN: addDescription(List, "The origins of the app's pages, separated by commas. Required."),
  STILLYOU_IDENTIFY_URL: addDescription(
    v.optional(createUrlSchema(/^https?:\/\//, "http://127.0.0.1:3000/identify")),
    "The app's route that says who is signed in.",
  ),
  STILLYOU_SERVICE_TOKEN: addDescription(v.optional(Token), "Lets an app name the identity itself."),
  STILLYOU_ADMIN_TOKEN: addDescription(v.optional(Token), "Opens /admin/ and /metrics."),
  STILLYOU_DATABASE_URL: addDescription(
    v.optional(createUrlSchema(/^postgres(ql)?:\/\//, "postgresql://user:password@host/database")),
    "A PostgreSQL database, in place of SQLite.",
  ),
  STILLYOU_SQLITE_PATH: addDescription(v.optional(v.string()), "The SQLite file. Default: stillyou.sqlite."),
  PORT: addDescription(
    v.optional(v.pipe(WholeNumber, v.maxValue(65_535, "must be at most 65535")), "8787"),
    "The port to listen on. Default: 8787.",
  ),
  STILLYOU_HOST: addDescription(
    v.optional(v.string(), "127.0.0.1"),
    "The address to listen on. Default: 127.0.0.1.",
  ),
  STILLYOU_STEP_UP_URL: addDescription(
    v.optional(v.string()),
    "The app's step-up page. It may contain {returnTo}.",
  ),
  STILLYOU_OBSERVE: addDescription(v.optional(Flag), "true starts in observe mode."),
  STILLYOU_LEARNING: addDescription(v.optional(Flag), "false refuses profile uploads."),
  STILLYOU_FRESH_FOR_MS: addDescription(v.optional(WholeNumber), "The option freshFor."),
  STILLYOU_KEEP_PROFILES_FOR_MS: addDescription(v.optional(WholeNumber), "The option keepProfilesFor."),
  STILLYOU_KEEP_HISTORY_FOR_MS: addDescription(v.optional(WholeNumber), "The option keepHistoryFor."),
  STILLYOU_IDENTIFY_TIMEOUT_MS: addDescription(
    v.optional(
      v.pipe(WholeNumber, v.minValue(1, "must be at least 1"), v.maxValue(60_000, "must be at most 60000")),
      "3000",
    ),
    "The timeout of a call to the identify URL. Default: 3000.",
  ),
  STILLYOU_FALLBACK_SECRET: addDescription(
    v.optional(v.string()),
    "A second secret that opens profiles, during a rotation.",
  ),
  STILLYOU_WEBHOOK_URL: addDescription(v.optional(v.string()), "Receives a signed message for each alarm."),
  STILLYOU_WEBHOOK_SECRET: addDescription(v.optional(v.string()), "Signs those messages."),
};

const SettingsSchema = v.object(VARIABLES, "is not set");

/** The parsed environment variables. */
export type Settings = v.InferOutput<typeof SettingsSchema>;

/** Invalid settings. The message has a line for each variable at fault, and never quotes a credential. */
export class SettingsError extends Error {}

/** Parses the environment. An empty variable counts as unset. */
export function parseSettings(environment: NodeJS.ProcessEnv): Settings {
  const variables = Object.fromEntries(Object.entries(environment).filter(([, value]) => value));
  const { success, output, issues = [] } = v.safeParse(SettingsSchema, variables);
  const problems = [
    ...issues.map((issue) => `${v.getDotPath(issue)} ${issue.message}`),
    ...findConflicts(variables),
  ];
  if (!success || problems.length > 0) throw new SettingsError(problems.join("\n"));
  return output;
}

function* findConflicts(variables: Partial<Record<keyof Settings, string>>): Generator<string> {
  if (!variables.STILLYOU_IDENTIFY_URL && !variables.STILLYOU_SERVICE_TOKEN)
    yield "STILLYOU_IDENTIFY_URL or STILLYOU_SERVICE_TOKEN must be set, or no request can be identified";
  if (variables.STILLYOU_DATABASE_URL && variables.STILLYOU_SQLITE_PATH)
    yield "STILLYOU_DATABASE_URL and STILLYOU_SQLITE_PATH cannot both be set";
  if (Boolean(variables.STILLYOU_WEBHOOK_URL) !== Boolean(variables.STILLYOU_WEBHOOK_SECRET))
    yield "STILLYOU_WEBHOOK_URL and STILLYOU_WEBHOOK_SECRET must be set together";
  const credentials = [
    variables.STILLYOU_SECRET,
    variables.STILLYOU_ADMIN_TOKEN,
    variables.STILLYOU_SERVICE_TOKEN,
  ].filter(Boolean);
  if (new Set(credentials).size < credentials.length)
    yield "STILLYOU_SECRET, STILLYOU_ADMIN_TOKEN and STILLYOU_SERVICE_TOKEN must all differ";
}

/** A line for each variable, for `--help`. */
export function describeVariables(): string {
  const width = Math.max(...Object.keys(VARIABLES).map((name) => name.length));
  return Object.entries(VARIABLES)
    .map(([name, schema]) => `  ${name.padEnd(width)}  ${v.getDescription(schema)}`)
    .join("\n");
}

import type { ConsoleFiles } from "./admin/types.ts";
import { DAY_MS, MINUTE_MS } from "./limits.ts";
import type { Identity } from "./session/identity.ts";
import type { StillYouEvent } from "./signals/events.ts";
import type { WebhookTarget } from "./signals/webhook-types.ts";
import type { Store } from "./store/store.ts";
import type { GetTime } from "./time.ts";

type MaybePromise<T> = T | Promise<T>;

/** Opens the admin API and the console. */
export interface AdminOptions<Native = Request> {
  /** Returns the operator's name for the audit log, or true. Any other result refuses the request. */
  authorize: (request: Native) => MaybePromise<string | boolean | null | undefined>;
  /** `consoleFiles` from `stillyou/console`. Without them, only the API is served. */
  files?: ConsoleFiles;
}

/** What `createStillYou` takes. `Native` is the framework's own request. */
export interface Options<Native = Request> {
  /** 32 or more random characters that seal stored profiles. To rotate, list the new secret first. */
  secret: string | readonly string[];
  /** The origins of the app's pages, such as `"https://app.example"`. */
  origin: string | readonly string[];
  /** Returns who is signed in, or null if nobody is. */
  identify: (request: Native) => MaybePromise<Identity | null | undefined>;
  /** Where state lives. The default is `sqliteStore("stillyou.sqlite")`. */
  store?: Store;
  /** For how many milliseconds after an authentication `requireOwner` needs no recognition. The default is 5 minutes. */
  freshFor?: number;
  /**
   * Where the person can authenticate again. The guards send a refused navigation there. A function receives the
   * path to come back to, if the navigation was a GET.
   */
  stepUpUrl?: string | ((returnTo: string | undefined) => string);
  /**
   * For everybody or for some users: let the guards pass everything, and report what they would have done.
   * An operator's enforcement setting overrides it.
   */
  observe?: boolean | ((identity: Identity) => MaybePromise<boolean>);
  /** With `false` the server takes decisions only, and no profile uploads. */
  learning?: boolean;
  /** Makes `watch.guard` also put its proof in a short-lived cookie, for a guard that never sees the form's body. */
  proofCookie?: boolean;
  /** After how many milliseconds without use a profile is deleted. The default is 180 days. */
  keepProfilesFor?: number;
  /** After how many milliseconds history is deleted. The default is 30 days. */
  keepHistoryFor?: number;
  /** Without it, `handleAdmin` refuses everybody. */
  admin?: AdminOptions<Native>;
  /** The receivers of alarms. */
  webhooks?: readonly WebhookTarget[];
  /** Called for every change of status, challenge, refusal, store failure and warning. No response waits for it. */
  onEvent?: (event: StillYouEvent) => unknown;
  /** Keeps a serverless function alive for the work after a response. The default is the platform's, if there is one. */
  waitUntil?: (work: Promise<unknown>) => void;
  /** Replaces the system's clock, in tests. */
  clock?: { now(): number };
}

/** The options that need validation or have defaults. */
export interface Settings {
  readonly secrets: readonly [string, ...string[]];
  readonly origins: ReadonlySet<string>;
  readonly freshForMs: number;
  readonly profileLifetimeMs: number;
  readonly historyLifetimeMs: number;
  readonly learning: boolean;
  readonly proofCookie: boolean;
  readonly webhookTargets: readonly WebhookTarget[];
  readonly getStepUpUrl: (returnTo?: string) => string | undefined;
  readonly getTime: GetTime;
}

const MIN_SECRET_LENGTH = 32;
/** 24 to 64 bytes in base64. */
const WEBHOOK_SECRET_PATTERN = /^whsec_(?:[A-Za-z0-9+/]{4}){8,21}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/;

/** The `typeof` values that each of these options accepts. A flag read from the environment would be a string. */
const OPTION_TYPES = {
  store: ["object"],
  stepUpUrl: ["string", "function"],
  observe: ["boolean", "function"],
  learning: ["boolean"],
  proofCookie: ["boolean"],
  onEvent: ["function"],
  waitUntil: ["function"],
} satisfies Partial<Record<keyof Options, string[]>>;

/** Validates the options. Throws a TypeError that names the one at fault. */
export function parseOptions<Native>(options: Options<Native>): Settings {
  const { identify, admin, stepUpUrl, clock } = options;
  if (typeof identify !== "function")
    throw createOptionError("identify", "must be a function that says who is signed in");
  if (admin && typeof admin.authorize !== "function")
    throw createOptionError("admin", "needs the function `authorize`");
  validateOptionTypes(options);
  return {
    secrets: parseSecrets([options.secret].flat()),
    origins: new Set(parseOrigins([options.origin].flat())),
    freshForMs: parseDuration("freshFor", options.freshFor ?? 5 * MINUTE_MS, 0),
    profileLifetimeMs: parseDuration("keepProfilesFor", options.keepProfilesFor ?? 180 * DAY_MS, MINUTE_MS),
    historyLifetimeMs: parseDuration("keepHistoryFor", options.keepHistoryFor ?? 30 * DAY_MS, MINUTE_MS),
    learning: options.learning ?? true,
    proofCookie: options.proofCookie ?? false,
    webhookTargets: [options.webhooks ?? []].flat().map(parseWebhookTarget),
    getStepUpUrl: (returnTo) => (typeof stepUpUrl === "function" ? stepUpUrl(returnTo) : stepUpUrl),
    getTime: () => (clock ?? Date).now(),
  };
}

/** The error for an invalid option. Its property `option` holds the name. */
export function createOptionError(option: keyof Options, problem: string): TypeError {
  return Object.assign(new TypeError(`stillyou: the option \`${option}\` ${problem}`), { option });
}

function validateOptionTypes<Native>(options: Options<Native>): void {
  for (const option of Object.keys(OPTION_TYPES) as (keyof typeof OPTION_TYPES)[]) {
    const actualType = typeof (options[option] ?? undefined);
    const expectedTypes = OPTION_TYPES[option];
    if (actualType !== "undefined" && !expectedTypes.includes(actualType)) {
      throw createOptionError(option, `must be of type ${expectedTypes.join(" or ")}, not ${actualType}`);
    }
  }
}

function parseSecrets([newest, ...older]: string[]): Settings["secrets"] {
  const isStrong = (secret: unknown): secret is string =>
    typeof secret === "string" && secret.length >= MIN_SECRET_LENGTH;
  if (isStrong(newest) && older.every(isStrong)) return [newest, ...older];
  throw createOptionError(
    "secret",
    `must have ${MIN_SECRET_LENGTH} or more characters. Try: openssl rand -base64 32`,
  );
}

function parseOrigins(origins: string[]): string[] {
  if (origins.length === 0) throw createOptionError("origin", "must list at least one origin");
  return origins.map((origin) => {
    const url = URL.parse(origin);
    if (url && url.href === `${url.origin}/` && !url.host.includes("*")) return url.origin;
    const actual = JSON.stringify(origin);
    throw createOptionError(
      "origin",
      `must be a scheme and a host such as "https://app.example", not ${actual}`,
    );
  });
}

function parseDuration(option: keyof Options, durationMs: number, minMs: number): number {
  if (Number.isSafeInteger(durationMs) && durationMs >= minMs) return durationMs;
  throw createOptionError(
    option,
    `must be a whole number of milliseconds, ${minMs} or more, not ${durationMs}`,
  );
}

/** The errors show neither value, since a webhook's URL is often a credential too. */
function parseWebhookTarget({ url, secret }: WebhookTarget): WebhookTarget {
  const parsed = URL.parse(url);
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password) {
    throw createOptionError("webhooks", "needs a `url` that is http or https, with no user name or password");
  }
  if (!WEBHOOK_SECRET_PATTERN.test(secret)) {
    const advice = 'Try: echo "whsec_$(openssl rand -base64 32)"';
    throw createOptionError(
      "webhooks",
      `needs a \`secret\` of "whsec_" and 24 to 64 bytes in base64. ${advice}`,
    );
  }
  return { url, secret };
}

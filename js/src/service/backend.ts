/** Creates the server's core from the service's settings. */

import pg from "pg";
import { consoleFiles } from "stillyou/console";
import { type Core, createCore } from "../server/core.ts";
import type { HttpRequest } from "../server/http/exchange.ts";
import { type Options, postgresStore, type Store, sqliteStore } from "../server/index.ts";
import { authorizeOperator } from "./credentials.ts";
import { identifyRequest } from "./identify.ts";
import { logEvent } from "./log.ts";
import { type Settings, SettingsError } from "./settings.ts";

/** The core, whose callbacks receive the adapted request. */
export type Backend = Core<HttpRequest>;

/** The store takes half of a pool's connections. */
const POOL_SIZE = 20;
/** nginx takes a guard's response with over 4 KiB of headers for an outage, in which `reject-intruder` passes. */
const MAX_RETURN_TO_LENGTH = 1024;

const VARIABLES_BY_OPTION: Partial<Record<keyof Options, string>> = {
  secret: "STILLYOU_SECRET and any STILLYOU_FALLBACK_SECRET",
  origin: "STILLYOU_ORIGIN",
  freshFor: "STILLYOU_FRESH_FOR_MS",
  keepProfilesFor: "STILLYOU_KEEP_PROFILES_FOR_MS",
  keepHistoryFor: "STILLYOU_KEEP_HISTORY_FOR_MS",
  webhooks: "the webhook in STILLYOU_WEBHOOK_URL and STILLYOU_WEBHOOK_SECRET",
};

/** Throws a SettingsError if the core refuses an option. */
export function createBackend(settings: Settings): Backend {
  try {
    return createCore(createOptions(settings));
  } catch (error) {
    const { option, message } = error as TypeError & { option?: keyof Options };
    const variable = option && VARIABLES_BY_OPTION[option];
    throw variable ? new SettingsError(message.replace(/^.*?`\w+`/, variable)) : error;
  }
}

function createOptions(settings: Settings): Options<HttpRequest> {
  const {
    STILLYOU_STEP_UP_URL: stepUpUrl,
    STILLYOU_WEBHOOK_URL: url,
    STILLYOU_WEBHOOK_SECRET: secret,
  } = settings;
  return {
    secret: [settings.STILLYOU_SECRET, settings.STILLYOU_FALLBACK_SECRET ?? []].flat(),
    origin: settings.STILLYOU_ORIGIN,
    identify: (request) => identifyRequest(request, settings),
    store: createStore(settings),
    freshFor: settings.STILLYOU_FRESH_FOR_MS,
    stepUpUrl: stepUpUrl && ((returnTo) => stepUpUrl.replaceAll("{returnTo}", encodeReturnTo(returnTo))),
    observe: settings.STILLYOU_OBSERVE,
    learning: settings.STILLYOU_LEARNING,
    proofCookie: true,
    keepProfilesFor: settings.STILLYOU_KEEP_PROFILES_FOR_MS,
    keepHistoryFor: settings.STILLYOU_KEEP_HISTORY_FOR_MS,
    admin: {
      authorize: (request) => authorizeOperator(request, settings.STILLYOU_ADMIN_TOKEN),
      files: consoleFiles,
    },
    webhooks: url && secret ? [{ url, secret }] : [],
    onEvent: logEvent,
  };
}

function createStore({
  STILLYOU_DATABASE_URL: connectionString,
  STILLYOU_SQLITE_PATH: path,
}: Settings): Store {
  if (!connectionString) return sqliteStore(path);
  return postgresStore(new pg.Pool({ connectionString, max: POOL_SIZE, allowExitOnIdle: true }));
}

function encodeReturnTo(path = "/"): string {
  const encoded = encodeURIComponent(path);
  return encoded.length > MAX_RETURN_TO_LENGTH ? encodeReturnTo() : encoded;
}

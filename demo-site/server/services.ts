import { join } from "node:path";
import { consoleFiles } from "stillyou/console";
import { createStillYou, sqliteStore } from "stillyou/server";
import { Accounts, type Session } from "./accounts.ts";
import { openDatabase } from "./database.ts";
import { Wallets } from "./wallets.ts";

/** Far shorter than the default of 5 minutes, so that a visitor sees an authentication go stale. */
const FRESH_FOR_MS = 10_000;

/** The demo's configuration. */
export interface Settings {
  /** The addresses that browsers know the site by. */
  origins: string[];
  /** Where the SQLite files go. */
  dataDirectory: string;
  /** Seals stored profiles. */
  secret: string;
  /** Whether the guest called `name` may use the console. */
  isOperator(name: string): boolean;
  /** How long an authentication passes `requireOwner` by itself. */
  freshForMs?: number;
}

/** What the routes share. */
export type Services = ReturnType<typeof createServices>;

/** Opens the databases and tells stillyou who is signed in. */
export function createServices({
  origins,
  dataDirectory,
  secret,
  isOperator,
  freshForMs = FRESH_FOR_MS,
}: Settings) {
  const database = openDatabase(join(dataDirectory, "pigeonhole.sqlite"));
  const accounts = new Accounts(database);
  const stillYou = createStillYou({
    secret,
    origin: origins,
    store: sqliteStore(join(dataDirectory, "stillyou.sqlite")),
    freshFor: freshForMs,
    identify(request) {
      const session = accounts.findSession(request);
      if (!session) return null;
      const { userId, sessionId, authenticatedAtMs } = session;
      return { userId, sessionId, authenticatedAt: authenticatedAtMs ? new Date(authenticatedAtMs) : null };
    },
    admin: {
      files: consoleFiles,
      authorize(request) {
        const session = accounts.findSession(request);
        return session?.credential && isOperator(session.name) ? session.name : false;
      },
    },
  });
  const getFreshMsLeft = ({ authenticatedAtMs }: Session) =>
    Math.max(0, (authenticatedAtMs ?? 0) + freshForMs - Date.now());
  return { database, accounts, isOperator, wallets: new Wallets(database), stillYou, getFreshMsLeft };
}

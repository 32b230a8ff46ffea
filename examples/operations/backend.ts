import type pg from "pg";
import {
  type CaepClaims,
  createStillYou,
  type Options,
  postgresStore,
  toCaep,
  type UserId,
} from "stillyou/server";

/** What the app has already. */
export interface Config extends Pick<Options, "identify"> {
  pool: pg.Pool;
  newSecret: string;
  oldSecret: string;
  /** The users for whom the guards are in force. */
  enforced: Set<UserId>;
  log(entry: object): void;
  /** Signs a Security Event Token and pushes it to its receivers. */
  transmit(claims: CaepClaims): Promise<void>;
}

/** The backend as it might run on many servers, part of the way through a roll-out and a rotation. */
export async function startBackend({
  pool,
  newSecret,
  oldSecret,
  identify,
  enforced,
  log,
  transmit,
}: Config) {
  const stillYou = createStillYou({
    secret: [newSecret, oldSecret],
    origin: ["https://app.example", "https://admin.example"],
    identify,
    store: postgresStore(pool),
    observe: ({ userId }) => !enforced.has(userId),
    async onEvent(event) {
      log({ ...event, sessionId: undefined });
      const claims = toCaep(event, { issuer: "https://app.example" });
      if (claims) await transmit(claims);
    },
  });
  await stillYou.ready();
  return stillYou;
}

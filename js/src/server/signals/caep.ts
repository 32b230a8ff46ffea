import { randomUUID } from "node:crypto";
import { SECOND_MS } from "../limits.ts";
import type { Status, StillYouEvent } from "./events.ts";

const RISK_LEVEL_CHANGE = "https://schemas.openid.net/secevent/caep/event-type/risk-level-change";

/** CAEP's three levels of risk. */
export type RiskLevel = "LOW" | "MEDIUM" | "HIGH";

const LEVELS: Record<Status, RiskLevel> = {
  owner: "LOW",
  learning: "MEDIUM",
  unknown: "MEDIUM",
  intruder: "HIGH",
};

/** The claims of a Security Event Token (RFC 8417). Add `aud` and sign them with `typ: "secevent+jwt"`. */
export type CaepClaims = {
  iss: string;
  iat: number;
  jti: string;
  sub_id: {
    format: "complex";
    user: { format: "iss_sub"; iss: string; sub: string };
    session: { format: "opaque"; id: string };
  };
  events: {
    [RISK_LEVEL_CHANGE]: {
      principal: "SESSION";
      current_level: RiskLevel;
      previous_level: RiskLevel;
      risk_reason: string;
      initiating_entity: "system";
      event_timestamp: number;
    };
  };
};

/** What `toCaep` takes. */
export interface CaepOptions {
  /** The transmitter, which is also the issuer of the user's id. */
  issuer: string;
  /** What the receiver calls the session. The default is `sessionTag`, since `sessionId` may be a credential. */
  session?: string;
}

/**
 * Maps a change of status to an OpenID CAEP `risk-level-change`. Gives undefined for other events, where the level
 * stays the same, and in observe mode, since a receiver would act on it.
 */
export function toCaep(event: StillYouEvent, { issuer, session }: CaepOptions): CaepClaims | undefined {
  if (event.type !== "status" || event.observe || !event.userId || !event.sessionTag) return undefined;
  if (LEVELS[event.status] === LEVELS[event.previous]) return undefined;
  const seconds = Math.floor(event.at.getTime() / SECOND_MS);
  return {
    iss: issuer,
    iat: seconds,
    jti: randomUUID(),
    sub_id: {
      format: "complex",
      user: { format: "iss_sub", iss: issuer, sub: event.userId },
      session: { format: "opaque", id: session ?? event.sessionTag },
    },
    events: {
      [RISK_LEVEL_CHANGE]: {
        principal: "SESSION",
        current_level: LEVELS[event.status],
        previous_level: LEVELS[event.previous],
        risk_reason: event.reason,
        initiating_entity: "system",
        event_timestamp: seconds,
      },
    },
  };
}

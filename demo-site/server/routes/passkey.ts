import {
  type AuthenticationResponseJSON,
  generateAuthenticationOptions,
  generateRegistrationOptions,
  type RegistrationResponseJSON,
  verifyAuthenticationResponse,
  verifyRegistrationResponse,
} from "@simplewebauthn/server";
import { type Context, Hono } from "hono";
import * as v from "valibot";
import { throwHttpError, validateJson } from "../errors.ts";
import type { Services } from "../services.ts";

const CHALLENGE_LIFETIME_MS = 5 * 60_000;
const PASSKEY_REJECTED = "That passkey was not accepted.";

type PasskeyRow = { id: string; userId: string; publicKey: Uint8Array<ArrayBuffer>; counter: number };

/** SimpleWebAuthn checks the rest of an authenticator's response. */
const createResponseSchema = <Response>() =>
  v.custom<Response>((body) => v.is(v.object({ id: v.string() }), body), PASSKEY_REJECTED);

/** The app has already checked that the `Origin` header is one of its own. */
function getRelyingParty(c: Context) {
  const { origin, hostname } = new URL(c.req.header("origin") ?? "");
  return { expectedOrigin: origin, expectedRPID: hostname };
}

/** Passkeys, through SimpleWebAuthn. */
export function createPasskeyRoutes({ database, accounts }: Services) {
  const deleteExpiredChallenges = () =>
    database.prepare("DELETE FROM challenges WHERE expiresAtMs < ?").run(Date.now());

  function storeChallenge<Options extends { challenge: string }>(options: Options): Options {
    deleteExpiredChallenges();
    database
      .prepare("INSERT INTO challenges VALUES (?, ?)")
      .run(options.challenge, Date.now() + CHALLENGE_LIFETIME_MS);
    return options;
  }

  function consumeChallenge(value: string): boolean {
    deleteExpiredChallenges();
    return database.prepare("DELETE FROM challenges WHERE value = ?").run(value).changes === 1;
  }

  return new Hono()
    .post("/register-options", async (c) => {
      const options = await generateRegistrationOptions({
        rpName: "stillyou demo",
        rpID: getRelyingParty(c).expectedRPID,
        userName: accounts.requireSession(c).name,
        authenticatorSelection: { residentKey: "required", userVerification: "required" },
      });
      return c.json(storeChallenge(options));
    })
    .post("/register", validateJson(createResponseSchema<RegistrationResponseJSON>()), async (c) => {
      const { userId } = accounts.requireSession(c);
      const { registrationInfo } = await verifyRegistrationResponse({
        response: c.req.valid("json"),
        expectedChallenge: consumeChallenge,
        ...getRelyingParty(c),
      }).catch(() => throwHttpError(400, PASSKEY_REJECTED));
      const { id, publicKey, counter } =
        registrationInfo?.credential ?? throwHttpError(400, PASSKEY_REJECTED);
      accounts.claimCredential(userId, "passkey");
      database.prepare("INSERT INTO passkeys VALUES (?, ?, ?, ?)").run(id, userId, publicKey, counter);
      accounts.authenticate(c, userId);
      return c.body(null, 204);
    })
    .post("/verify-options", async (c) => {
      const userId = accounts.findSession(c.req.raw)?.userId ?? null;
      const userPasskeys = database.prepare("SELECT id FROM passkeys WHERE userId = ?").all(userId);
      const options = await generateAuthenticationOptions({
        rpID: getRelyingParty(c).expectedRPID,
        allowCredentials: userPasskeys as { id: string }[],
        userVerification: "required",
      });
      return c.json(storeChallenge(options));
    })
    .post("/verify", validateJson(createResponseSchema<AuthenticationResponseJSON>()), async (c) => {
      const response = c.req.valid("json");
      const stored = database.prepare("SELECT * FROM passkeys WHERE id = ?").get(response.id);
      const credential = (stored as PasskeyRow | undefined) ?? throwHttpError(401, PASSKEY_REJECTED);
      const { verified, authenticationInfo } = await verifyAuthenticationResponse({
        response,
        credential,
        expectedChallenge: consumeChallenge,
        ...getRelyingParty(c),
      }).catch(() => throwHttpError(401, PASSKEY_REJECTED));
      if (!verified) throwHttpError(401, PASSKEY_REJECTED);
      database
        .prepare("UPDATE passkeys SET counter = ? WHERE id = ?")
        .run(authenticationInfo.newCounter, credential.id);
      accounts.authenticate(c, credential.userId);
      return c.body(null, 204);
    });
}

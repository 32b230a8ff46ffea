import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { promisify } from "node:util";
import { Hono } from "hono";
import * as v from "valibot";
import { throwHttpError, validateJson } from "../errors.ts";
import type { Services } from "../services.ts";

const MAX_ATTEMPTS_PER_MINUTE = 10;
const CREDENTIALS_MISMATCH = "That name and password do not match.";

const password = v.pipe(
  v.string(),
  v.minLength(8, "A password has at least 8 characters."),
  v.maxLength(200, "A password has at most 200 characters."),
  v.normalize(),
);
const deriveKey = promisify<string, Uint8Array, number, Buffer>(scrypt);

type PasswordRow = { userId: string; salt: Uint8Array; hash: Uint8Array; attempts: number };

/** Passwords, for visitors who have no authenticator. */
export function createPasswordRoutes({ database, accounts }: Services) {
  const insert = database.prepare("INSERT INTO passwords (userId, salt, hash) VALUES (?, ?, ?)");
  const countAttempt = database.prepare(
    `UPDATE passwords SET attempts = iif(attemptMinute = :minute, attempts + 1, 1), attemptMinute = :minute
     WHERE userId = (SELECT id FROM users WHERE name = :name) RETURNING userId, salt, hash, attempts`,
  );

  return new Hono()
    .post("/register", validateJson(v.object({ password })), async (c) => {
      const { userId } = accounts.requireSession(c);
      const salt = randomBytes(16);
      const hash = await deriveKey(c.req.valid("json").password, salt, 32);
      accounts.claimCredential(userId, "password");
      insert.run(userId, salt, hash);
      accounts.authenticate(c, userId);
      return c.body(null, 204);
    })
    .post(
      "/verify",
      validateJson(v.object({ name: v.pipe(v.string(), v.trim(), v.toLowerCase()), password })),
      async (c) => {
        const { name, password } = c.req.valid("json");
        const minute = Math.floor(Date.now() / 60_000);
        const stored =
          (countAttempt.get({ name, minute }) as PasswordRow | undefined) ??
          throwHttpError(401, CREDENTIALS_MISMATCH);
        if (stored.attempts > MAX_ATTEMPTS_PER_MINUTE)
          throwHttpError(429, "Too many attempts. Try again in a minute.");
        if (!timingSafeEqual(await deriveKey(password, stored.salt, 32), stored.hash))
          throwHttpError(401, CREDENTIALS_MISMATCH);
        accounts.authenticate(c, stored.userId);
        return c.body(null, 204);
      },
    );
}

import { hash, randomBytes, randomUUID } from "node:crypto";
import type { DatabaseSync } from "node:sqlite";
import type { Context } from "hono";
import { deleteCookie, setCookie } from "hono/cookie";
import { parse } from "hono/utils/cookie";
import { throwHttpError } from "./errors.ts";

const COOKIE = "pigeonhole";

/** How a person proves their presence. */
export type Credential = "passkey" | "password";

/** Who a cookie belongs to. */
export interface Session {
  sessionId: string;
  userId: string;
  name: string;
  consented: 0 | 1;
  credential: Credential | null;
  /** When the person last presented their credential in this session. */
  authenticatedAtMs: number | null;
}

/** Guests and their sessions. */
export class Accounts {
  readonly #database: DatabaseSync;

  constructor(database: DatabaseSync) {
    this.#database = database;
  }

  /** The session of the request's cookie, if it has one. */
  findSession(request: Request): Session | undefined {
    const token = parse(request.headers.get("cookie") ?? "", COOKIE)[COOKIE] ?? "";
    return this.#database
      .prepare(
        `SELECT sessions.id AS sessionId, userId, name, consented, credential, authenticatedAtMs
         FROM sessions JOIN users ON users.id = userId WHERE tokenHash = ?`,
      )
      .get(hash("sha256", token)) as Session | undefined;
  }

  /** Like `findSession`, but rejects a request that has no session. */
  requireSession(c: Context): Session {
    return (
      this.findSession(c.req.raw) ?? throwHttpError(401, "You are signed out. Reload the page to sign in.")
    );
  }

  /** Creates a guest and opens a session for them, with no authentication time. */
  createGuest(c: Context): void {
    // The console shows the id, so it is the same as the name.
    const id = `guest-${randomBytes(4).toString("hex")}`;
    this.#database.prepare("INSERT INTO users (id, name) VALUES (?, ?)").run(id, id);
    this.#createSession(c, id, null);
  }

  /** Records that the person agreed to be watched. */
  recordConsent(userId: string): void {
    this.#database.prepare("UPDATE users SET consented = 1 WHERE id = ?").run(userId);
  }

  /** An account takes one credential, once. Otherwise an intruder could add their own and step up with it. */
  claimCredential(userId: string, credential: Credential): void {
    const { changes } = this.#database
      .prepare("UPDATE users SET credential = ? WHERE id = ? AND credential IS NULL")
      .run(credential, userId);
    if (!changes) throwHttpError(409, "This account already has a passkey or a password.");
  }

  /** Records that the person has just proved their presence: a sign-in, or a step-up within a session. */
  authenticate(c: Context, userId: string): void {
    this.#createSession(c, userId, Date.now());
  }

  /** Ends the request's session. */
  signOut(c: Context): void {
    this.#database
      .prepare("DELETE FROM sessions WHERE id = ?")
      .run(this.findSession(c.req.raw)?.sessionId ?? null);
    deleteCookie(c, COOKIE);
  }

  /** Everything that the app stores on a guest, except the hashes of their password and cookies. */
  exportUser(userId: string) {
    const selectRows = (sql: string) => this.#database.prepare(sql).all(userId);
    return {
      ...selectRows("SELECT id, name, consented, credential, balanceCents FROM users WHERE id = ?")[0],
      sessions: selectRows("SELECT id, authenticatedAtMs FROM sessions WHERE userId = ?"),
      passkeys: selectRows(
        "SELECT id, hex(publicKey) AS publicKeyHex, counter FROM passkeys WHERE userId = ?",
      ),
    };
  }

  /** Deletes a guest with their sessions, payments and credential. */
  deleteUser(userId: string): void {
    this.#database.prepare("DELETE FROM users WHERE id = ?").run(userId);
  }

  /** The cookie is new each time, so that a copy of the old one does not share in a fresh authentication. */
  #createSession(c: Context, userId: string, authenticatedAtMs: number | null): void {
    const current = this.findSession(c.req.raw);
    const sessionId = current?.userId === userId ? current.sessionId : randomUUID();
    const token = randomBytes(32).toString("base64url");
    this.#database
      .prepare("REPLACE INTO sessions VALUES (?, ?, ?, ?)")
      .run(sessionId, hash("sha256", token), userId, authenticatedAtMs);
    const secure = c.req.header("origin")?.startsWith("https:");
    setCookie(c, COOKIE, token, { httpOnly: true, sameSite: "Lax", secure });
  }
}

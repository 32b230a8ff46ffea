import { DatabaseSync } from "node:sqlite";

// A deleted guest must leave the disk: `secure_delete` overwrites the rows, and a write-ahead log would keep copies.
const SCHEMA = `
  PRAGMA journal_mode = DELETE;
  PRAGMA secure_delete = ON;
  CREATE TABLE IF NOT EXISTS users (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    consented INTEGER NOT NULL DEFAULT 0,
    credential TEXT CHECK (credential IN ('passkey', 'password')),
    balanceCents INTEGER NOT NULL DEFAULT 240000
  );
  CREATE TABLE IF NOT EXISTS sessions (
    id TEXT PRIMARY KEY,
    tokenHash TEXT NOT NULL UNIQUE,
    userId TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
    authenticatedAtMs INTEGER
  );
  CREATE TABLE IF NOT EXISTS passwords (
    userId TEXT PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    salt BLOB NOT NULL,
    hash BLOB NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    attemptMinute INTEGER
  );
  CREATE TABLE IF NOT EXISTS passkeys (
    id TEXT PRIMARY KEY,
    userId TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
    publicKey BLOB NOT NULL,
    counter INTEGER NOT NULL
  );
  CREATE TABLE IF NOT EXISTS transfers (
    userId TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
    idempotencyKey TEXT NOT NULL,
    payee TEXT NOT NULL,
    cents INTEGER NOT NULL,
    passedOn TEXT NOT NULL,
    createdAtMs INTEGER NOT NULL,
    PRIMARY KEY (userId, idempotencyKey)
  );
  CREATE TABLE IF NOT EXISTS challenges (value TEXT PRIMARY KEY, expiresAtMs INTEGER NOT NULL);
`;

/** Opens the app's own tables. stillyou keeps its state in a file of its own. */
export function openDatabase(path: string): DatabaseSync {
  const database = new DatabaseSync(path);
  database.exec(SCHEMA);
  return database;
}

// Stands in for the app's own sessions, such as those of Auth.js.
import { jwtVerify, SignJWT } from "jose";
import { cookies } from "next/headers";
import type { Identity } from "stillyou/server";

const getKey = () => new TextEncoder().encode(process.env.STILLYOU_SECRET);

/** Starts a session for somebody who has just proved their presence. */
export async function startSession(userId: string): Promise<void> {
  const token = await new SignJWT({ userId, sessionId: crypto.randomUUID(), provedAt: Date.now() })
    .setProtectedHeader({ alg: "HS256" })
    .sign(getKey());
  (await cookies()).set("session", token, { httpOnly: true, sameSite: "lax" });
}

/** Who is signed in, in a route handler or a Server Action. */
export async function getCurrentIdentity(): Promise<Identity | null> {
  const token = (await cookies()).get("session")?.value ?? "";
  const session = await jwtVerify<{ userId: string; sessionId: string; provedAt: number }>(
    token,
    getKey(),
  ).catch(() => null);
  if (!session) return null;
  const { userId, sessionId, provedAt } = session.payload;
  return { userId, sessionId, authenticatedAt: new Date(provedAt) };
}

import { startSession } from "../../lib/session";

/** Lets anybody in, as a new guest. A real app checks a passkey here. */
export async function POST() {
  await startSession(crypto.randomUUID());
  return new Response(null, { status: 204 });
}

"use server";

import { getCurrentIdentity } from "../lib/session";
import { getStillYou } from "../lib/stillyou";

export async function transfer(form: FormData) {
  const identity = await getCurrentIdentity();
  const { allowed, status, reason } = await getStillYou().check({
    identity,
    proof: form.get("stillyou-proof"),
  });
  if (!allowed) return { sent: false, status, reason };
  return { sent: true, status, reason };
}

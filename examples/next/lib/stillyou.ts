import { createStillYou, type StillYou, sqliteStore } from "stillyou/server";
import { getCurrentIdentity } from "./session";

let stillYou: StillYou | undefined;

/** Created at the first request, as `next build` imports every route and need not have the secret. */
export function getStillYou(): StillYou {
  stillYou ??= createStillYou({
    secret: process.env.STILLYOU_SECRET ?? "",
    origin: process.env.ORIGIN ?? "",
    identify: getCurrentIdentity,
    store: sqliteStore(process.env.SQLITE_PATH),
    stepUpUrl: "/step-up",
  });
  return stillYou;
}

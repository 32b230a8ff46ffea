import { getStillYou } from "./lib/stillyou";

export const config = { matcher: "/settings/:path*" };

export function proxy(request: Request) {
  return getStillYou().requireOwner(request);
}

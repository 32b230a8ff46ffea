import { getStillYou } from "../../../lib/stillyou";

export async function POST(request: Request) {
  return (await getStillYou().requireOwner(request)) ?? Response.json({ sent: true });
}

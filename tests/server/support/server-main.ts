/** The backend as a process of its own. It believes its cookie, which `createCookie` makes. */

import { createStillYou } from "../../../js/src/server/index.ts";
import { SECRET } from "./app.ts";
import { openStore } from "./databases.ts";
import { listenForParent } from "./listen.ts";
import { ORIGIN } from "./page.ts";

const stillYou = createStillYou({
  secret: SECRET,
  origin: ORIGIN,
  store: openStore(process.argv[2] ?? ""),
  freshFor: 0,
  identify(request) {
    const [userId = "", sessionId = "", at] = request.headers.get("cookie")?.split(":") ?? [];
    return { userId, sessionId, authenticatedAt: new Date(Number(at)) };
  },
});
await stillYou.ready();

listenForParent(async (request) => {
  if (!request.url.endsWith("/transfer")) return stillYou.handle(request);
  return (await stillYou.requireOwner(request)) ?? Response.json({ sent: true });
});

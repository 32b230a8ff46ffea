/** The endorsement frame in a real browser, between two origins that share a cookie. */

import { getRequestListener } from "@hono/node-server";
import { type Page as BrowserPage, test as base, expect } from "@playwright/test";
import { createStillYou } from "../../js/src/server/index.ts";
import { memoryStore } from "../../js/src/testing.ts";
import { listenOnFreePort } from "../support/http.ts";
import { SECRET } from "./support/app.ts";
import { createDevice, getDeviceId, Page } from "./support/page.ts";

/** Two origins of one app. The first has bound its key, and the second has been refused. */
async function startApp() {
  const listeners = [await listenOnFreePort(), await listenOnFreePort()];
  const [firstOrigin = "", secondOrigin = ""] = listeners.map(({ port }) => `http://localhost:${port}`);
  const identity = { userId: "alice", sessionId: "desk", authenticatedAt: new Date() };
  const origin = [firstOrigin, secondOrigin];
  const { handle } = createStillYou({
    secret: SECRET,
    origin,
    store: memoryStore(),
    identify: () => identity,
  });
  const respond = (request: Request) =>
    request.url.includes("/stillyou/")
      ? handle(request)
      : new Response("", { headers: { "content-type": "text/html" } });
  for (const { server } of listeners) server.on("request", getRequestListener(respond));
  const createPage = (pageOrigin: string) =>
    new Page((route, init) => fetch(`${pageOrigin}/stillyou/${route}`, init), createDevice(), pageOrigin);
  const [first, second] = [createPage(firstOrigin), createPage(secondOrigin)];
  await first.bind();
  const query = new URLSearchParams({ key: await getDeviceId(second.device), origin: secondOrigin });
  const frameUrl = `${(await second.bind()).endorseUrl}?${query}`;
  return { listeners, firstOrigin, secondOrigin, first, second, frameUrl };
}

const test = base.extend<{ app: Awaited<ReturnType<typeof startApp>> }>({
  app: async ({ page: _ }, use) => {
    const app = await startApp();
    await use(app);
    for (const { server } of app.listeners) server.close().closeAllConnections();
  },
});

function loadFrame(page: BrowserPage, frameUrl: string): Promise<string | null> {
  return page.evaluate((src) => {
    document.body.append(Object.assign(document.createElement("iframe"), { src }));
    return new Promise<string | null>((resolve) =>
      addEventListener("message", ({ data }) => resolve(data.stillyouEndorsement)),
    );
  }, frameUrl);
}

test("the frame endorses the second origin's key with the first origin's", async ({ page, app }) => {
  const { jwk, privateKey } = app.first.device;
  await page.goto(app.firstOrigin);
  await page.evaluate(
    async ({ publicJwk, privateJwk }) => {
      const algorithm = { name: "ECDSA", namedCurve: "P-256" };
      const pair = {
        publicKey: await crypto.subtle.importKey("jwk", publicJwk, algorithm, true, ["verify"]),
        privateKey: await crypto.subtle.importKey("jwk", privateJwk, algorithm, false, ["sign"]),
      };
      const request = indexedDB.open("stillyou", 3);
      request.onupgradeneeded = () => request.result.createObjectStore("keys").put(pair, "device");
      await new Promise((resolve) => request.addEventListener("success", resolve));
    },
    { publicJwk: jwk, privateJwk: privateKey.export({ format: "jwk" }) },
  );
  await page.goto(app.secondOrigin);
  const endorsement = await loadFrame(page, app.frameUrl);
  expect(await app.second.bind({ endorsement })).toMatchObject({ http: 200 });
});

test("in a browser with only the cookie, it endorses nothing and creates no database", async ({
  page,
  app,
}) => {
  await page.goto(app.secondOrigin);
  expect(await loadFrame(page, app.frameUrl)).toBeNull();
  await page.goto(app.firstOrigin);
  expect(await page.evaluate(() => indexedDB.databases())).toEqual([]);
});

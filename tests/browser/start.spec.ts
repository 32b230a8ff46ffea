// Starting, stopping, and everything that can keep the engine from running.
import type { Page } from "@playwright/test";
import type { Options } from "../../js/src/types.ts";
import { getChromiumOptions } from "../support/chromium.ts";
import { getListeners } from "../support/listeners.ts";
import { replay } from "../support/replay.ts";
import { expect, expectState, exposeWasmMemory, openPage, sendTransfer, test } from "./fixture.ts";
import { getOwnerPresses } from "./typists.ts";

/** The code of the error that `start` gives. */
const getStartError = (page: Page, options: Omit<Options, "fetch"> = {}) =>
  page.evaluate(async (options) => {
    const { start, StillYouError } = await import("stillyou");
    return start(options).then(
      () => "none",
      (error) => error instanceof StillYouError && error.code,
    );
  }, options);

test("importing fetches, stores and listens to nothing", async ({ page, app }) => {
  await page.goto(app.url);
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  const stored = await page.evaluate(async () => {
    await import("stillyou");
    return localStorage.length + sessionStorage.length + (await indexedDB.databases()).length;
  });
  expect(stored).toBe(0);
  expect(await getListeners(page)).toEqual([]);
  expect(requested.filter((url) => !url.endsWith(".js"))).toEqual([]);
});

test("starting twice, or again while loading, gives one instance and leaks no listener", async ({
  page,
  app,
}) => {
  await page.goto(app.url);
  await page.evaluate(async () => {
    const { start } = await import("stillyou");
    void start({ consent: "outdated" }).then((abandoned) => abandoned.stop());
    const [first, second] = await Promise.all([start(), start()]);
    first.stop();
    first.stop();
    Object.assign(globalThis, { watch: second });
  });
  const running = await getListeners(page);
  expect(running.filter(({ type }) => type === "keydown")).toHaveLength(1);
  expect(running.filter(({ passive }) => !passive)).toEqual([]);
  expect(app.getAcceptedClaims("bind").map(({ consent }) => consent)).toEqual(["outdated", undefined]);
  expect(await getStartError(page, { method: "locklear" })).toBe("invalid-option");

  await page.evaluate(() => watch.stop());
  expect(await getListeners(page)).toEqual([]);
  await expectState(page, { status: "unknown", reason: "stopped" });
});

test("a subscriber may stop the watch, and its error is its own", async ({ page, app }) => {
  await openPage(page, app);
  await page.evaluate(() => {
    addEventListener("error", (event) => event.preventDefault(), { once: true });
    watch.subscribe(({ presses }) => presses > 0 && watch.stop());
    watch.subscribe(({ reason }) => reason === "stopped" && JSON.parse("{"));
  });
  await replay(page, getOwnerPresses(50));
  await expectState(page, { reason: "stopped" });
  expect(await getStartError(page)).toBe("none");
});

test("each thing that keeps the engine from running has its own code", async ({ page, app }) => {
  await page.goto(`${app.url}?csp=script-src 'self' 'unsafe-inline'`);
  expect(await getStartError(page)).toBe("blocked-by-csp");

  await page.goto(app.url);
  expect(await getStartError(page, { falseAlarmsPerHour: -1 })).toBe("invalid-option");
  expect(await getStartError(page, { method: "best" as "default" })).toBe("invalid-option");
  expect(await getStartError(page, { assets: { wasm: "/" } })).toBe("asset-unavailable");
  expect(await getStartError(page, { assets: { population: "/missing" } })).toBe("asset-unavailable");
  expect(await getStartError(page, { assets: { population: "/" } })).toBe("asset-unavailable");
  expect(await getListeners(page)).toEqual([]);
  expect(await getStartError(page, { assets: { population: "/dist/population.bin?moved" } })).toBe("none");

  await page.goto(app.url);
  await page.evaluate(() => Reflect.deleteProperty(window, "WebAssembly"));
  expect(await getStartError(page)).toBe("no-webassembly");

  // The browser believes in this host, and never looks it up.
  await page.route("http://plain.test/**", async (route) => {
    const response = await route.fetch({ url: route.request().url().replace("http://plain.test", app.url) });
    await route.fulfill({ response });
  });
  await page.goto("http://plain.test/");
  expect(await getStartError(page)).toBe("insecure-context");
});

test("only a population model of release 0.1.0 loads the full engine", async ({ page, app }) => {
  await page.route("**/v1.bin", (route) => route.fulfill({ path: "cli/tests/fixtures/v1/population.bin" }));
  for (const [population, needsFullEngine] of [
    ["/dist/population.bin", false],
    ["/v1.bin", true],
  ] as const) {
    await page.goto(app.url);
    expect(await getStartError(page, { assets: { population } })).toBe("none");
    const urls = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
    expect(urls.some((url) => url.endsWith("/stillyou-full.wasm"))).toBe(needsFullEngine);
  }
});

test("after a trap in the wasm the page goes on, and the status is unknown", async ({ page, enrolled }) => {
  await exposeWasmMemory(page);
  await openPage(page, enrolled);
  await replay(page, getOwnerPresses(200));
  await expectState(page, { status: "owner" });

  await page.evaluate(async () => {
    // With no request under way, the next entry into the wasm is a listener's or the timer's.
    await watch.refresh();
    new Uint8Array(wasmMemory.buffer).fill(255);
  });
  await page.focus("textarea");
  await page.keyboard.type("still works");
  await expect(page.locator("textarea")).toHaveValue("still works");
  expect(await page.evaluate(() => states.at(-1))).toMatchObject({
    status: "unknown",
    reason: "engine-failed",
  });
  expect(await sendTransfer(page)).toBe(401);
  expect((await getListeners(page)).map(({ type }) => type)).not.toContain("keydown");
  await page.evaluate(() => watch.stop());
  expect(await getStartError(page)).toBe("engine-failed");
});

test("the page goes into the back/forward cache, and resumes", async ({ playwright, enrolled }) => {
  const ignoreDefaultArgs = ["--disable-back-forward-cache"];
  const browser = await playwright.chromium.launch({ ...getChromiumOptions(), ignoreDefaultArgs });
  try {
    const page = await browser.newPage();
    await openPage(page, enrolled);
    await page.goto(`${enrolled.url}/step-up`);
    const requestCount = enrolled.received.length;
    await page.evaluate(() => history.back());
    // Only the first page's own watch can send a request.
    await expect.poll(() => enrolled.received.length).toBeGreaterThan(requestCount);
    await replay(page, getOwnerPresses(200));
    await expect
      .poll(() => enrolled.getAcceptedClaims("decision").map(({ verdict }) => verdict))
      .toContain("owner");
  } finally {
    await browser.close();
  }
});

test("with its timers stopped, as in a hidden tab, the page still decides", async ({ page, enrolled }) => {
  await openPage(page, enrolled);
  await page.evaluate(() => Object.assign(window, { setTimeout: () => 0 }));
  await replay(page, getOwnerPresses(200));
  await expect
    .poll(() => enrolled.getAcceptedClaims("decision").map(({ verdict }) => verdict))
    .toContain("owner");
});

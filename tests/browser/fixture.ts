import { test as base, expect, type Page } from "@playwright/test";
import type { DiagnosticOptions, DiagnosticWatch, Listening } from "../../js/src/diagnostics-types.ts";
import type { Entry, Options } from "../../js/src/server/index.ts";
import { memoryStore } from "../../js/src/testing.ts";
import type { State } from "../../js/src/types.ts";
import { replay } from "../support/replay.ts";
import type { TraceEvent } from "../support/traces.ts";
import { App } from "./app.ts";
import { enrollment, getOwnerPresses } from "./typists.ts";

declare global {
  /** What the tests leave on the page's window. */
  var watch: DiagnosticWatch;
  var wasmMemory: WebAssembly.Memory;
  var states: State[];
  var listening: Listening;
  var receivedEvents: TraceEvent[];
}

/** Loads the page and starts a watch. Naming `alsoLearn` takes the diagnostic one. */
export async function openPage(
  page: Page,
  app: Pick<App, "url">,
  options: Omit<DiagnosticOptions, "fetch"> = {},
): Promise<void> {
  await page.goto(app.url);
  await page.evaluate(async (options) => {
    const { start } = await (options.alsoLearn ? import("stillyou/diagnostics") : import("stillyou"));
    globalThis.watch = (await start(options)) as DiagnosticWatch;
    globalThis.states = [];
    watch.subscribe((state) => states.push(state));
  }, options);
}

/** The watch's state. */
export const getState = (page: Page) => page.evaluate(() => watch.state);

/** Every status that the page has had, in order of first appearance. */
export const getStatuses = (page: Page) =>
  page.evaluate(() => [...new Set(states.map(({ status }) => status))]);

/** The HTTP status of the guarded action. */
export const sendTransfer = (page: Page) =>
  page.evaluate(async () => (await watch.fetch("/transfer", { method: "POST" })).status);

/** Waits until the page's state has these values. */
export const expectState = (page: Page, expected: Partial<State>) =>
  expect.poll(() => getState(page), { intervals: [50] }).toMatchObject(expected);

/** Waits until the page has saved the device's record with all input so far. */
export async function waitForSave(page: Page): Promise<void> {
  const revision = await page.evaluate(() => {
    const previous = localStorage["stillyou.revision"];
    dispatchEvent(new Event("blur"));
    return previous;
  });
  // If a timer has already saved the last input, no further revision follows.
  await page
    .waitForFunction((previous) => localStorage["stillyou.revision"] !== previous, revision, {
      timeout: 3000,
    })
    .catch(() => {});
}

/** Advances the page's wall clock and not its monotonic one, as a laptop's sleep does. */
export const simulateSleep = (page: Page, durationMs: number) =>
  page.evaluate((durationMs) => {
    const { now } = Date;
    Date.now = () => now() + durationMs;
  }, durationMs);

/** Makes each later page leave the engine's memory in `wasmMemory`. */
export const exposeWasmMemory = (page: Page) =>
  page.addInitScript(() => {
    const { instantiate } = WebAssembly;
    Object.assign(WebAssembly, {
      async instantiate(module: WebAssembly.Module, imports: WebAssembly.Imports) {
        const instance = await instantiate(module, imports);
        globalThis.wasmMemory = instance.exports.memory as WebAssembly.Memory;
        return instance;
      },
    });
  });

interface Fixtures {
  /** Options for the backend. */
  backend: Partial<Options>;
  /** An app in which Alice has just signed in for the first time. */
  app: App;
  /** An app that holds Alice's profile. */
  enrolled: App;
}

/** Playwright's `test`, with an app. It fails if anything is thrown into the host page. */
export const test = base.extend<Fixtures, { profiles: Entry[] }>({
  backend: [{}, { option: true }],
  context: async ({ context }, use) => {
    const errors: string[] = [];
    context.on("weberror", (thrown) => errors.push(thrown.error().message));
    await use(context);
    expect(errors).toEqual([]);
  },
  profiles: [
    async ({ browser }, use) => {
      const written: Entry[] = [];
      const store = memoryStore();
      const app = await new App().listen({
        ...store,
        swap(old, next) {
          written.push(next);
          return store.swap(old, next);
        },
      });
      app.authenticate();
      // The page would inherit the touch emulation of the first test that needs a profile.
      const page = await browser.newPage({ hasTouch: false, isMobile: false });
      await openPage(page, app);
      await replay(page, enrollment);
      // The pause ends the last segment, and the refresh follows the upload that this causes.
      await replay(page, getOwnerPresses(5, 1400), { gapMs: 60_000 });
      await page.evaluate(() => watch.refresh());
      await page.close();
      app.close();
      await use(written.filter(({ name }) => name === "profile").slice(-1));
    },
    { scope: "worker" },
  ],
  app: ({ backend }, use) => serveApp([], backend, use),
  enrolled: ({ backend, profiles }, use) => serveApp(profiles, backend, use),
});

async function serveApp(entries: Entry[], options: Partial<Options>, use: (app: App) => Promise<void>) {
  const store = memoryStore();
  for (const entry of entries) await store.swap(undefined, entry);
  const app = await new App().listen(store, { freshFor: 0, ...options });
  app.authenticate();
  await use(app);
  app.close();
}

export { expect };

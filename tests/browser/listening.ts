// Collects the events that the listeners pass to the engine.
import type { Page } from "@playwright/test";
import type { TraceEvent } from "../support/traces.ts";
import type { App } from "./app.ts";

export const PRESS: TraceEvent[] = [
  { timeMs: 0, event: "keydown", code: "KeyA", key: "a" },
  { timeMs: 80, event: "keyup", code: "KeyA", key: "a" },
];

/** Loads the page with this HTML in it, and collects what the engine would get in `receivedEvents`. */
export async function startListening(page: Page, app: App, html = "") {
  await page.goto(app.url);
  await page.locator("main").evaluate((main, html) => main.setHTMLUnsafe(html), html);
  await page.evaluate(async () => {
    const { listen } = await import("stillyou/diagnostics");
    globalThis.receivedEvents = [];
    globalThis.listening = await listen((event) => receivedEvents.push(event));
  });
  await page.focus("textarea");
}

/** Removes and returns the collected events. */
export const takeEvents = (page: Page) => page.evaluate(() => receivedEvents.splice(0));

/** As `takeEvents`, but returns only those of keys. */
export const takeKeyEvents = async (page: Page) =>
  (await takeEvents(page)).filter(({ event }) => event.startsWith("key"));

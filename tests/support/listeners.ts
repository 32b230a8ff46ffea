import type { Page } from "@playwright/test";

/** The listeners on the window, as the browser's own tools see them. */
export async function getListeners(page: Page) {
  const devtools = await page.context().newCDPSession(page);
  const { result } = await devtools.send("Runtime.evaluate", { expression: "window" });
  const found = await devtools.send("DOMDebugger.getEventListeners", { objectId: result.objectId ?? "" });
  return found.listeners;
}

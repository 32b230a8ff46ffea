import { test as base, expect } from "@playwright/test";
import { type Site, startSite } from "./site.ts";
import { Visitor } from "./visitor.ts";

interface Fixtures {
  /** Replaces the demo's 10 seconds, so that a test need neither race nor wait for them. */
  freshForMs: number | undefined;
  /** Where the site keeps its databases. */
  dataDirectory: string;
  site: Site;
  /** A tab in the test's own browser. */
  visitor: Visitor;
  /** Opens a tab in a browser that shares no cookie or storage with any other. */
  openOtherBrowser: () => Promise<Visitor>;
}

/** Playwright's `test`, with a demo of its own for each. An uncaught error or a foreign request fails it. */
export const test = base.extend<Fixtures>({
  freshForMs: [undefined, { option: true }],
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  dataDirectory: ({}, use, testInfo) => use(testInfo.outputPath("data")),
  site: async ({ dataDirectory, freshForMs }, use) => {
    const site = await startSite(dataDirectory, freshForMs);
    await use(site);
    site.close();
    expect(site.received.filter(({ status }) => status >= 500)).toEqual([]);
  },
  visitor: async ({ page, context, site }, use) => {
    const errors: unknown[] = [];
    context.on("weberror", (event) => errors.push(event.error()));
    context.on("request", (request) => {
      if (new URL(request.url()).origin !== site.origin) errors.push(request.url());
    });
    await use(new Visitor(page, site));
    expect(errors).toEqual([]);
  },
  openOtherBrowser: async ({ browser, site }, use) => {
    const opened: Visitor[] = [];
    await use(async () => {
      const visitor = new Visitor(await (await browser.newContext()).newPage(), site);
      opened.push(visitor);
      return visitor;
    });
    for (const { page } of opened) await page.context().close();
  },
});

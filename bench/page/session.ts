import { chromium, type Page } from "@playwright/test";
import type { Options } from "../../js/src/index.ts";
import { App } from "../../tests/browser/app.ts";
import { waitForSave } from "../../tests/browser/fixture.ts";
import { getChromiumOptions } from "../../tests/support/chromium.ts";
import { replay } from "../../tests/support/replay.ts";
import { pointing, typing } from "../input.ts";

/** Chromium on the built package and a real backend, with a user signed in. */
export async function openSession() {
  // In observe mode a false alarm re-arms, so the engine never stops scoring in the middle of a measurement.
  const app = await new App().listen(undefined, { observe: true });
  app.authenticate();
  const browser = await chromium.launch(getChromiumOptions());
  const context = await browser.newContext();
  return {
    app,
    browser,
    /** A new tab on the app's page, in which nothing runs yet. */
    async open(): Promise<Page> {
      const page = await context.newPage();
      await page.goto(app.url);
      // With no field in focus the browser edits no text, which would hide the listeners' share.
      await page.evaluate(() => document.body.replaceChildren());
      return page;
    },
    async [Symbol.asyncDispose]() {
      await browser.close();
      app.close();
    },
  };
}

/** What `openSession` gives. */
export type Session = Awaited<ReturnType<typeof openSession>>;

/** Starts a watch in the page. */
export async function startWatch(page: Page, options: Pick<Options, "method"> = {}): Promise<void> {
  await page.evaluate(async (options) => {
    const { start } = await import("stillyou");
    Object.assign(globalThis, { watch: await start(options) });
  }, options);
}

/** Gives the user a stored profile of both keys and mouse, so that all later input is scored. */
export async function enroll(session: Session): Promise<void> {
  const page = await session.open();
  await startWatch(page);
  await replay(page, typing(5000, 0));
  // A second modality enrolls only from input that is known to be the owner's.
  session.app.authenticate();
  await page.evaluate(() => watch.refresh());
  await replay(page, pointing(150));
  await page.evaluate(() => watch.refresh());
  await waitForSave(page);
  await page.reload();
  await startWatch(page);
  await page.waitForFunction(() => watch.state.keysProgress === 1 && watch.state.mouseProgress === 1);
  await page.close();
}

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createApp, SECOND_MS } from "./support/app.ts";
import { createDevice } from "./support/page.ts";

const ACTIONS = [
  "sign in silently",
  "authenticate",
  "clear storage",
  "alarm",
  "wait",
  "restart",
  "unlock",
] as const;

test("in any sequence on two devices, only an authentication there or an unlock ends a device's latch", async () => {
  const steps = fc.array(fc.tuple(fc.constantFrom(0, 1), fc.constantFrom(...ACTIONS)), {
    minLength: 10,
    maxLength: 25,
  });
  const property = fc.asyncProperty(steps, async (sequence) => {
    const app = createApp();
    const createBrowser = () => ({
      session: app.signInOn(createDevice(), app.clock.date()),
      hasAlarm: false,
    });
    const browsers = [createBrowser(), createBrowser()] as const;
    for (const { session } of browsers) await session.page.bind();
    for (const [index, action] of sequence) {
      const browser = browsers[index];
      const { device } = browser.session.page;
      app.clock.advance(action === "wait" ? 600 * SECOND_MS : SECOND_MS);
      if (action === "sign in silently") browser.session = app.signInOn(device, null);
      if (action === "clear storage") browser.session = app.signInOn(createDevice(), null);
      if (action === "restart") app.restart({});
      if (action === "authenticate") {
        browser.session = app.signInOn(device, app.clock.date());
        browser.hasAlarm = false;
      }
      if (action === "unlock") {
        await app.stillYou.admin.unlockUser("alice");
        for (const other of browsers) other.hasAlarm = false;
      }
      const { page } = browser.session;
      await page.bind();
      if (action === "alarm") browser.hasAlarm ||= (await page.decide("intruder")).http === 200;

      for (const { session, hasAlarm } of browsers) {
        const isRefused = (await session.rejectIntruder()) !== undefined;
        if (hasAlarm) expect(isRefused).toBe(true);
        if (action === "unlock" || (action === "authenticate" && session === browser.session))
          expect(isRefused).toBe(false);
      }
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

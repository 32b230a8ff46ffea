import { expect } from "@playwright/test";
import { checkScreen, PHONE, TABLET } from "./support/accessibility.ts";
import { test } from "./support/fixtures.ts";

test.use({ contextOptions: { reducedMotion: "reduce" }, freshForMs: 0 });
test.beforeEach(({ visitor }) => visitor.fixRandomSeed());

test.describe("on a phone", () => {
  test.use({ viewport: PHONE, hasTouch: true, isMobile: true });

  test("the first screen says that touch is not scored, and offers a takeover with no account", async ({
    page,
    site,
  }) => {
    await page.goto(site.origin);
    await expect(page.getByText("The tour needs a keyboard or a mouse.")).toBeInViewport();
    await page.getByRole("link", { name: "Watch a takeover" }).tap();
    await expect(page.getByText(/Caught after \d+ presses/)).toBeInViewport();
    await expect(page.getByText("Someone else")).toBeInViewport();
    expect(site.received.filter(({ body }) => body)).toEqual([]);
    await checkScreen(page, "sample");
    await page.getByRole("link", { name: "Back" }).click();
    await checkScreen(page, "welcome-touch");
  });

  test("a payment's result is on screen", async ({ visitor, page }) => {
    await visitor.enter();
    await visitor.openStep("pay");
    await page.getByRole("button", { name: "Send money" }).tap();
    await expect(page.getByRole("button", { name: "Confirm and send" })).toBeInViewport({ ratio: 1 });
  });
});

for (const viewport of [PHONE, TABLET]) {
  test(`at ${viewport.width} px the status of a takeover is on screen`, async ({ visitor, page }) => {
    await page.setViewportSize(viewport);
    await visitor.enter();
    await visitor.openStep("takeover");
    await visitor.clickButton("Let a stranger type");
    await expect(page.getByText(/Caught after \d+ presses/)).toBeInViewport();
    await expect(page.getByRole("banner").getByText("Someone else")).toBeInViewport();
    await expect(page.getByRole("main").getByRole("img", { name: /^Suspicion/ })).toBeInViewport({
      ratio: 1,
    });
  });
}

import { expect } from "@playwright/test";
import { test } from "./support/fixtures.ts";

test.beforeEach(async ({ visitor }) => {
  await visitor.enter();
  await visitor.openStep("pay");
});

test.describe("a payment that the guard passes", () => {
  test.use({ freshForMs: 300_000 });

  test("is made once on a double click, and again only as a new payment", async ({ visitor, page }) => {
    const submitButton = page.locator("[type=submit]");
    await submitButton.dblclick();
    await expect(visitor.outcome).toContainText("Sent $85.00");
    await submitButton.click({ force: true });
    expect(await visitor.getBalanceCents()).toBe(231_500);

    await visitor.clickButton("New payment");
    await submitButton.click();
    await expect(page.getByText("$2,230.00")).toBeVisible();
  });

  test("is made once when its response is lost and the visitor retries", async ({ visitor, page }) => {
    await page.route("**/api/transfer", (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await visitor.clickButton("Send money");
    await expect(visitor.outcome).toContainText("may have gone through");
    await visitor.openStep("inbox");
    await visitor.openStep("pay");
    await page.getByRole("button", { name: "Try again" }).click();
    await expect(visitor.outcome).toContainText("Sent $85.00");
    expect(await visitor.getBalanceCents()).toBe(231_500);
  });

  test("shows a busy button until it is answered", async ({ visitor, page }) => {
    const { promise, resolve } = Promise.withResolvers<void>();
    await page.route("**/api/transfer", (route) => promise.then(() => route.continue()));
    await visitor.clickButton("Send money");
    await expect(page.locator("[type=submit]")).toHaveAttribute("aria-busy", "true");
    resolve();
    await expect(page.locator("[type=submit]")).toHaveAttribute("aria-busy", "false");
  });

  test("says in plain words that the balance is too low", async ({ visitor, page }) => {
    await page.getByLabel("Amount").fill("9000");
    await visitor.clickButton("Send money");
    await expect(visitor.outcome).toContainText("There is not that much play money left.");
  });
});

test.describe("a refused payment", () => {
  test.use({ freshForMs: 0 });

  test.beforeEach(async ({ visitor, page }) => {
    await page.getByLabel("Amount").fill("850");
    await visitor.clickButton("Send money");
    await expect(visitor.outcome).toContainText("Refused: $850.00 to Sample Lettings");
  });

  test("is withdrawn by an edit, and the step-up names the new one", async ({ visitor, page, site }) => {
    await page.getByLabel("Amount").fill("8.50");
    await expect(visitor.outcome).toBeEmpty();
    await page.getByRole("combobox").selectOption("Example Energy");
    await visitor.clickButton("Send money");
    await visitor.clickButton("Confirm and send");
    await expect(page.getByRole("dialog")).toContainText("Send $8.50 to Example Energy.");
    await visitor.confirm();
    const getBodies = () =>
      site.received.filter(({ url }) => url.pathname === "/api/transfer").map(({ body }) => JSON.parse(body));
    await expect.poll(getBodies).toHaveLength(3);
    expect(getBodies().at(-1)).toEqual({ payee: "Example Energy", cents: 850 });
  });

  test("is not sent after Back, which cancels the step-up", async ({ visitor, page, site }) => {
    await visitor.clickButton("Confirm and send");
    await expect(page.getByRole("dialog")).toBeVisible();
    await page.goBack();
    await expect(page.getByRole("dialog")).toBeHidden();
    expect(site.received.filter(({ url }) => url.pathname === "/api/transfer")).toHaveLength(1);
  });

  test("keeps the focus when its step-up is cancelled", async ({ page }) => {
    const opener = page.getByRole("button", { name: "Confirm and send" });
    await opener.click();
    await page.keyboard.press("Escape");
    await expect(opener).toBeFocused();
    await opener.click();
    await page.getByRole("button", { name: "Cancel" }).click();
    await expect(opener).toBeFocused();
  });
});

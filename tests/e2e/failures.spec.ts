import { expect, type Page } from "@playwright/test";
import { test } from "./support/fixtures.ts";

/** Aborts requests that match `pattern`, until the returned function is called. */
async function blockRequests(page: Page, pattern: string): Promise<() => Promise<void>> {
  await page.route(pattern, (route) => route.abort());
  return () => page.unroute(pattern);
}

test("an unreachable server is explained on the first screen, with a retry", async ({
  visitor,
  page,
  site,
}) => {
  const unblock = await blockRequests(page, "**/api/**");
  await page.goto(site.origin);
  await expect(page.getByRole("heading", { name: "server is not answering" })).toBeVisible();
  await visitor.clickButton("Try again");
  await expect(page.getByRole("alert")).toHaveText(
    "The server did not answer. Check your connection, and try again.",
  );
  await unblock();
  await visitor.clickButton("Try again");
  await expect(page.getByRole("button", { name: "Enter as a guest" })).toBeVisible();
});

test("a failed download of the engine is explained, with a retry", async ({ visitor, page }) => {
  await visitor.enter();
  const unblock = await blockRequests(page, "**/*.wasm");
  await page.reload();
  await expect(page.getByRole("alert")).toHaveText(/^Part of stillyou could not be downloaded/);
  await unblock();
  await visitor.clickButton("Try again");
  await expect(visitor.status).toHaveText("learning");
});

test("mail that fails to load is explained, with a retry", async ({ visitor, page }) => {
  await visitor.enter();
  await page.route("**/api/mailbox", (route) => route.fulfill({ status: 502, body: "Bad Gateway" }), {
    times: 1,
  });
  await visitor.openStep("inbox");
  await expect(page.getByText("The server could not handle that just now.")).toBeVisible();
  await visitor.clickButton("Try again");
  await expect(page.getByLabel("Your reply")).toBeVisible();
});

test("a simulation that fails to load is explained, with a retry", async ({ visitor, page, site }) => {
  const unblock = await blockRequests(page, "**/sample.profile");
  await page.goto(`${site.origin}/#sample`);
  await expect(page.getByRole("alert")).toHaveText(/^The server did not answer/);
  await unblock();
  await visitor.clickButton("Try again");
  await expect(page.getByText(/^Hello, I/)).toBeVisible();
});

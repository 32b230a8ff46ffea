import { expect, type Page } from "@playwright/test";
import { enrollment, getOwnerPresses } from "../browser/typists.ts";
import { replay } from "../support/replay.ts";

/** Types into an example's page, from an empty profile until it says `owner` and the backend has taken a decision. */
export async function typeUntilOwner(page: Page): Promise<void> {
  await expect(page.locator("#status")).toHaveText("learning");
  const accepted = page.waitForResponse((response) => /\/decision\/?$/.test(response.url()) && response.ok());
  await page.getByLabel("Message").focus();
  await replay(page, enrollment);
  await replay(page, getOwnerPresses(150));
  await accepted;
  await expect(page.locator("#status")).toHaveText("owner");
}

/** Clicks the example's button, and expects this result. */
export async function expectTransferResult(page: Page, result: string): Promise<void> {
  // A click would carry the real time, and so come minutes before the replayed typing.
  await page.getByRole("button", { name: "Send money" }).dispatchEvent("click");
  await expect(page.locator("#result")).toHaveText(result);
}

/** The package's main job: the guarded action is refused at first, and passes once the owner has typed. */
export async function expectMainJob(page: Page): Promise<void> {
  await expect(page.locator("#status")).toHaveText("learning");
  await expectTransferResult(page, "Please sign in again");
  await typeUntilOwner(page);
  await expectTransferResult(page, "Sent");
}

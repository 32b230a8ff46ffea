import { expect } from "@playwright/test";
import { slicePresses } from "../support/traces.ts";
import { test } from "./support/enrolled.ts";
import { getDistinctIntruder } from "./support/typists.ts";

test("a visitor finds their own alarm in the console, and unlocks it", async ({
  visitor,
  page,
  context,
  enrolled,
}) => {
  await visitor.typeUntil("intruder", slicePresses(getDistinctIntruder(), 0, 300));
  const newPage = context.waitForEvent("page");
  await page.getByRole("link", { name: "see it in the console" }).click();
  const consolePage = await newPage;
  await expect(consolePage.getByRole("heading", { level: 1 })).toHaveText(enrolled.name);
  const alarms = consolePage.getByRole("region", { name: "Alarms" });
  await expect(alarms).toContainText("did not match the profile");

  await alarms.getByRole("button", { name: "Unlock" }).click();
  await consolePage.getByRole("dialog").getByRole("button", { name: "Unlock" }).click();
  await expect(consolePage.getByText("Not locked")).toBeVisible();
  await consolePage.close();
  await expect(page.getByText("This session is locked.")).toBeHidden();
});

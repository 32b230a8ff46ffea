import { json } from "node:stream/consumers";
import { expect } from "@playwright/test";
import { OPERATOR } from "./support/deployment.ts";
import { confirmAction, test } from "./support/fixtures.ts";

const userId = "user-1042";

test("an alarm is explained, labelled and filtered", async ({ page, deployment, lockUser, openConsole }) => {
  await (await lockUser(userId)).stepUp(false);
  await openConsole("#alarms");
  await expect(page.getByRole("listitem")).toContainText(/Typing .* 12 seconds.* 20 seconds old.* not them/);
  const falseAlarmButton = page.getByRole("button", { name: "False alarm" });
  await falseAlarmButton.click();
  await expect(falseAlarmButton).toHaveAttribute("aria-pressed", "true");
  await expect(falseAlarmButton).toBeFocused();
  expect((await deployment.stillYou.admin.getOverview()).totals).toMatchObject({
    falseAlarms: 1,
    trueAlarms: 0,
  });

  await falseAlarmButton.click();
  await expect(falseAlarmButton).toHaveAttribute("aria-pressed", "false");
  await page.getByRole("link", { name: "False", exact: true }).click();
  await expect(page.getByText("No alarms match this filter")).toBeVisible();
});

test("a session is unlocked by keyboard, after a confirmation", async ({
  page,
  deployment,
  lockUser,
  openConsole,
}) => {
  const pressKeys = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await lockUser(userId);
  await openConsole("#locks");
  await page.getByRole("link", { name: userId }).waitFor();
  await pressKeys("Tab", "Tab", "Enter");
  await expect(page.getByRole("dialog", { name: `Unlock ${userId}?` })).toBeVisible();
  await pressKeys("Escape");
  await expect(page.locator("dialog")).toHaveCount(0);
  await expect(page.getByRole("button", { name: "Unlock" })).toBeFocused();
  expect(await deployment.stillYou.admin.getUser(userId)).toMatchObject({ locked: true });

  await pressKeys("Enter");
  await expect(page.getByRole("button", { name: "Cancel" })).toBeFocused();
  await pressKeys("Tab", "Enter");
  await expect(page.getByText("Nobody is locked out")).toBeVisible();
  await expect(page.getByRole("heading", { level: 1 })).toBeFocused();
  expect(await deployment.stillYou.admin.getUser(userId)).toMatchObject({ locked: false });
});

test("each action on a user takes effect, and reaches the audit log", async ({
  page,
  deployment,
  lockUser,
  openConsole,
}) => {
  const getUser = () => deployment.stillYou.admin.getUser(userId);
  const runAction = async (name: string) => {
    deployment.clock.advance(1000);
    await confirmAction(page, name);
  };
  await lockUser(userId);
  await openConsole(`#user?id=${userId}`);

  const download = page.waitForEvent("download");
  await runAction("Export");
  expect(await json(await (await download).createReadStream())).toMatchObject({
    userId,
    profile: expect.any(Object),
  });
  await runAction("Unlock");
  await runAction("Forget");
  await expect(page.getByText("No known devices")).toBeVisible();
  await runAction("Reset profile");
  expect(await getUser()).toMatchObject({ locked: false, devices: [], profile: null });
  await runAction("Delete");
  await expect(page.getByText("No users yet")).toBeVisible();

  await page.getByRole("link", { name: "Audit log" }).click();
  const actions = ["Deleted data", "Reset the profile", "Forgot a device", "Unlocked", "Exported data"];
  await expect(page.locator("tbody tr")).toContainText(
    actions.map((action) => `${OPERATOR}${action}Deleted user`),
  );
});

test("a failed action stays in its dialog, and can be retried", async ({ page, lockUser, openConsole }) => {
  await lockUser(userId);
  await openConsole("#locks");
  await page.route("**/api/unlock", (route) => route.fulfill({ status: 503 }), { times: 1 });
  await page.getByRole("button", { name: "Unlock" }).click();
  const confirmButton = page.getByRole("dialog").getByRole("button", { name: "Unlock" });
  await confirmButton.click();
  await expect(page.getByRole("alert")).toContainText("cannot reach its database");
  await confirmButton.click();
  await expect(page.getByText(`Unlocked ${userId}.`)).toBeVisible();
});

test("enforcement is switched, after a confirmation", async ({ page, deployment, openConsole }) => {
  await openConsole("#enforcement");
  await page.getByRole("radio", { name: "A percentage of users" }).check();
  await page.getByRole("spinbutton").fill("101");
  await page.getByRole("button", { name: "Apply…" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.getByRole("spinbutton").fill("25");
  await confirmAction(page, "Apply…", "Apply");
  await expect(page.getByRole("banner")).toContainText("Enforcing for 25% of users");
  expect(await deployment.stillYou.admin.getEnforcement()).toMatchObject({
    mode: "percentage",
    percentage: 25,
  });

  await page.getByRole("radio", { name: /^Observe/ }).check();
  await confirmAction(page, "Apply…", "Apply");
  await expect(page.getByRole("banner")).toContainText("Observing only");
});

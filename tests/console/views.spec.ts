import { expect, type Page } from "@playwright/test";
import { checkScreen, DESKTOP } from "../e2e/support/accessibility.ts";
import { test } from "./support/fixtures.ts";
import { simulateTraffic } from "./support/traffic.ts";

test.use({ viewport: DESKTOP });

async function checkLoadedScreen(page: Page, name: string): Promise<void> {
  await expect(page.getByText("Loading…")).toHaveCount(0);
  await checkScreen(page, `console-${name}`);
}

test.describe("after a month in observe mode", () => {
  test.use({ startTime: "2026-12-08T08:00:00Z" });

  test("the overview shows the server's figures, and answers whether to enforce", async ({
    page,
    deployment,
    openConsole,
  }) => {
    const { admin } = deployment.stillYou;
    await simulateTraffic(deployment, 30);
    const { items: alarms } = await admin.listAlarms();
    for (const [index, { id }] of alarms.slice(4).entries())
      await admin.labelAlarm(id, index % 5 ? "false" : "true");
    const { totals, series, enrolledUserCount } = await admin.getOverview({ days: 30 });

    await openConsole("");
    await page.getByRole("link", { name: "30 days" }).click();
    const readiness = page.getByRole("region", { name: "Is it safe to enforce?" });
    await expect(readiness).toContainText("Yes, on this evidence");
    await expect(readiness).toContainText(
      `would have caused ${totals.observedChallenges} prompts and ${alarms.length} locks`,
    );
    await expect(page.getByRole("definition").first()).toHaveText(String(enrolledUserCount));
    await expect(page.getByText("against 0.25 configured")).toBeVisible();
    await expect(page.getByRole("region", { name: "Why a prompt was needed" })).toContainText(
      "No recent input",
    );
    await checkLoadedScreen(page, "overview");

    const chart = page.getByRole("region", { name: "Sensitive requests" });
    await chart.getByRole("slider").press("ArrowLeft");
    await expect(chart.getByRole("listitem").first()).toHaveText(
      `Recognized ${series.at(-2)?.passedByRecognition}`,
    );
  });
});

test("every view passes axe and fits a phone", async ({ page, deployment, lockUser, openConsole }) => {
  await (await lockUser("user-1007")).stepUp(true);
  await lockUser(`a-very-long-id-${"0".repeat(80)}@example.com`);
  await deployment.stillYou.admin.unlockUser("user-1007");
  await (await lockUser("user-1042")).sendSensitiveRequest("intruder", "alarm");
  for (const view of ["alarms", "locks", "users", "enforcement", "audit", "user?id=user-1042"]) {
    await openConsole(`#${view}`);
    await expect(page.getByRole("main").locator("li, td").first()).toBeVisible();
    await checkLoadedScreen(page, view.replace(/\?.*/, ""));
  }
  await page.getByRole("button", { name: "Delete" }).click();
  await checkLoadedScreen(page, "dialog");
});

test("an empty deployment says so in every view", async ({ page, openConsole }) => {
  const expectedTexts = {
    alarms: "No alarms",
    locks: "Nobody is locked out",
    users: "No users yet",
    audit: "Nothing has been done yet",
    "user?id=nobody": "stillyou holds nothing on this user",
    constructor: "The console has no such page",
    overview: "No user has been seen yet",
  };
  for (const [view, text] of Object.entries(expectedTexts)) {
    await openConsole(`#${view}`);
    await expect(page.getByText(text)).toBeVisible();
  }
  await expect(page.getByText("Too early to say")).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText(/NaN|Infinity|null|undefined/);
  await checkLoadedScreen(page, "empty");
});

test("a view shows that it is loading, says why it failed, and retries", async ({ page, openConsole }) => {
  const { promise, resolve } = Promise.withResolvers<void>();
  await page.route("**/api/locks*", (route) => promise.then(() => route.abort()), { times: 1 });
  await openConsole("#locks");
  await expect(page.getByText("Loading…")).toBeVisible();
  resolve();
  await expect(page.getByRole("alert")).toContainText("The server did not answer.");
  await checkLoadedScreen(page, "error");

  await page.route("**/api/locks*", (route) => route.fulfill({ status: 401 }), { times: 1 });
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByRole("alert")).toContainText("You are not signed in as an operator.");
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByText("Nobody is locked out")).toBeVisible();
});

test("lists are paged, and a search starts from the first page", async ({ page, lockUser, openConsole }) => {
  for (let number = 10; number < 37; number++) await lockUser(`user-${number}`);
  await openConsole("#users");
  const links = page.getByRole("table").getByRole("link");
  await expect(links).toHaveCount(25);
  await page.getByRole("button", { name: "Next" }).click();
  await expect(links).toHaveText(["user-35", "user-36"]);
  await page.getByRole("button", { name: "Previous" }).click();
  await expect(links).toHaveCount(25);
  await page.getByRole("button", { name: "Next" }).click();
  await page.getByRole("searchbox").fill("user-1");
  await page.getByRole("searchbox").press("Enter");
  await expect(links).toHaveCount(10);
});

test("an id stays text, and its link finds its user", async ({ page, lockUser, openConsole }) => {
  const userId = '<img src=x> "a/b?c#d&e=%41+ü';
  await lockUser(userId);
  await openConsole("#alarms");
  await page.getByRole("link", { name: userId }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(userId);
  await expect(page.getByRole("region", { name: "Devices" })).toContainText("https://app.example");
  await expect(page.getByRole("main").locator("img")).toHaveCount(0);
});

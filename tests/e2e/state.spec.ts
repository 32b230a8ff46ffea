import { expect } from "@playwright/test";
import { slicePresses } from "../support/traces.ts";
import { test } from "./support/enrolled.ts";
import { getDistinctIntruder, STRANGER_RANDOM_VALUE } from "./support/typists.ts";
import type { Visitor } from "./support/visitor.ts";

test.use({ freshForMs: 0 });

async function raiseAlarm(visitor: Visitor): Promise<void> {
  await visitor.openStep("teach");
  await visitor.typeUntil("intruder", slicePresses(getDistinctIntruder(), 0, 300));
}

test("drafts, replies and progress survive navigation and a lock, and a refusal does not", async ({
  visitor,
  page,
}) => {
  await visitor.clickButton("Next prompt");
  await visitor.clickButton("Target");
  await visitor.openStep("inbox");
  for (const reply of ["First reply", "Second reply"]) {
    await page.getByLabel("Your reply").fill(reply);
    await visitor.clickButton("Reply");
  }
  await page.getByLabel("Your reply").fill("Half a thought");
  await page.getByRole("button", { name: "Example Travel" }).dispatchEvent("click");
  await expect(page.getByLabel("Your reply")).toBeEmpty();
  await visitor.openStep("pay");
  await page.getByLabel("Note to self").fill("Rent");

  await raiseAlarm(visitor);
  await expect(page.getByText("What did you eat yesterday")).toBeVisible();
  await expect(page.getByText("1 of 12")).toBeVisible();
  await visitor.pay();
  await expect(visitor.outcome).toContainText("Refused");
  await page.getByRole("button", { name: "It’s me" }).focus();
  await visitor.clickButton("It’s me");
  await visitor.confirm();
  await expect(visitor.outcome).toBeEmpty();
  await expect(page.getByRole("heading", { level: 1 })).toBeFocused();
  expect(await visitor.getBalanceCents()).toBe(240_000);

  await expect(page.getByLabel("Note to self")).toHaveValue("Rent");
  await visitor.openStep("inbox");
  await page.getByRole("button", { name: "Sample Book Club" }).dispatchEvent("click");
  await expect(page.getByRole("blockquote")).toContainText(["First reply", "Second reply"]);
  await expect(page.getByLabel("Your reply")).toHaveValue("Half a thought");
});

test("while locked, the panel lists the sensors of the selected method", async ({ visitor, page }) => {
  const sensorNames = page.getByRole("complementary").locator("li > :first-child");
  await visitor.selectMethod("Fridman");
  const expectedNames = await sensorNames.allTextContents();
  await visitor.selectMethod("Default");
  await raiseAlarm(visitor);
  const alarmEvidence = await page.getByRole("complementary").getByRole("listitem").allTextContents();

  await visitor.selectMethod("Fridman");
  await expect(sensorNames).toHaveText(expectedNames);
  await visitor.selectMethod("Default");
  await expect(page.getByRole("complementary").getByRole("listitem")).toHaveText(alarmEvidence);
});

test("offline, the page does not claim that the server holds the alarm", async ({
  visitor,
  page,
  context,
}) => {
  await context.setOffline(true);
  await raiseAlarm(visitor);
  await expect(page.getByText("The alarm has not reached the server yet.")).toBeVisible();
  await context.setOffline(false);
  await expect(page.getByText("The server holds the alarm")).toBeVisible();
  expect(await visitor.isLatched()).toBe(true);
});

test("the stranger's text is long enough for every method, and the result outlasts the step", async ({
  visitor,
  page,
}) => {
  await visitor.fixRandomSeed();
  await visitor.reload();
  await visitor.openStep("takeover");
  await visitor.clickButton("Let a stranger type");
  const result = page.getByText(/(Caught after|No alarm in) \d+ presses/);
  for (const method of ["Fridman", "Locklear"]) {
    await visitor.selectMethod(method);
    await expect(result).toContainText("Caught");
  }
  // The default method misses that stranger if the owner is generated too.
  await page.evaluate((value) => void Object.assign(Math, { random: () => value }), STRANGER_RANDOM_VALUE);
  await visitor.selectMethod("Default");
  await visitor.clickButton("Let a stranger type");
  await expect(result).toContainText("Caught");
  const expectedResult = await result.innerText();
  await visitor.openStep("inbox");
  await visitor.openStep("takeover");
  expect(await result.innerText({ timeout: 1000 })).toBe(expectedResult);
});

for (const [label, wasMe] of [
  ["Yes, that was me", true],
  ["No, someone else", false],
] as const) {
  test(`after an unlock "was that you?" has no preselected answer, and "${label}" is recorded`, async ({
    visitor,
    page,
    site,
  }) => {
    const question = page.getByRole("region", { name: "Was that you" });
    await raiseAlarm(visitor);
    await expect(question).toBeHidden();
    await visitor.clickButton("It’s me");
    await visitor.confirm();
    await expect(question).toBeInViewport({ ratio: 1 });
    await expect(question.locator(":focus, .primary")).toHaveCount(0);

    await question.getByRole("button", { name: label }).press("Enter");
    await expect(question).toBeHidden();
    await expect(page.getByRole("heading", { level: 1 })).toBeFocused();
    const alarms = await (await page.request.get(`${site.origin}/admin/api/alarms`)).json();
    expect(alarms.items).toMatchObject([{ wasMe }]);
  });
}

test("typing that no hand made is named as such", async ({ visitor, page }) => {
  await visitor.type(
    [..."the quick brown fox jumps over the lazy dog"].flatMap((key, index) => {
      const code = key === " " ? "Space" : `Key${key.toUpperCase()}`;
      return [
        { timeMs: 4 * index, event: "keydown", code, key },
        { timeMs: 4 * index + 1, event: "keyup", code, key },
      ] as const;
    }),
  );
  await expect(page.getByText("No hand made this input.")).toBeVisible();
});

import { expect, type Page } from "@playwright/test";
import { slicePresses } from "../support/traces.ts";
import { checkScreen, DESKTOP } from "./support/accessibility.ts";
import { addAuthenticator } from "./support/authenticator.ts";
import { test } from "./support/fixtures.ts";
import { getFluentPair } from "./support/typists.ts";
import { PASSWORD } from "./support/visitor.ts";

test.use({ viewport: DESKTOP, contextOptions: { reducedMotion: "reduce" } });

test("the screens before the tour pass axe, and declining leaves no account", async ({
  visitor,
  page,
  site,
}) => {
  await page.goto(site.origin);
  await page.getByRole("heading", { level: 1 }).waitFor();
  await checkScreen(page, "welcome");
  await visitor.clickButton("Enter as a guest");
  await page.getByRole("button", { name: "I agree" }).waitFor();
  await checkScreen(page, "consent");
  await visitor.clickButton("No, thanks");
  await expect(page.getByText("Deleted.")).toBeVisible();
  expect(await (await page.request.get(`${site.origin}/api/account`)).json()).toEqual({ account: null });

  await visitor.clickButton("Enter as a guest");
  await visitor.clickButton("I agree");
  await page.getByLabel("Password", { exact: true }).waitFor();
  await checkScreen(page, "credential");
});

test("a passkey signs its guest back in", async ({ visitor, page, site }) => {
  await addAuthenticator(page);
  await page.goto(site.origin);
  for (const button of ["Enter as a guest", "I agree", "Create a passkey"]) await visitor.clickButton(button);
  await expect(visitor.status).toBeVisible();
  const name = await page.getByText(/^guest-/).innerText();
  await visitor.clickButton("Sign out");
  await page.getByText("Been here before?").click();
  await visitor.clickButton("Sign in with a passkey");
  await expect(page.getByRole("banner")).toContainText(name);
});

test.describe("by keyboard alone", () => {
  test.use({ freshForMs: 300_000 });

  /** Tabs to the control, and presses a key on it. */
  async function tabToAndPress(
    page: Page,
    role: "button" | "link" | "radio" | "textbox",
    name: string,
    key = "Enter",
  ) {
    const control = page.getByRole(role, { name }).last();
    await control.waitFor();
    for (
      let tabs = 0;
      tabs < 60 && !(await control.evaluate((it) => it === document.activeElement));
      tabs++
    ) {
      await page.keyboard.press("Tab");
    }
    await expect(control).toBeFocused();
    await page.keyboard.press(key);
  }

  test("a visitor enters, enrolls, is locked, steps up and starts over", async ({ visitor, page, site }) => {
    const { owner, intruder } = getFluentPair();
    await page.goto(site.origin);
    await tabToAndPress(page, "button", "Enter as a guest");
    await tabToAndPress(page, "button", "I agree");
    await page.getByLabel("Guest name").waitFor();
    await tabToAndPress(page, "textbox", "Password", "Home");
    await page.keyboard.type(`${PASSWORD}\n`);

    await tabToAndPress(page, "textbox", "Copy this");
    await expect(page.getByText("What did you eat yesterday")).toBeVisible();
    await visitor.enroll(slicePresses(owner, 0, 500));
    await tabToAndPress(page, "button", "Target");
    await expect(page.getByText("1 of 12")).toBeVisible();
    await tabToAndPress(page, "radio", "Default", "ArrowRight");
    await expect(page.getByRole("radio", { name: "Fridman" })).toBeChecked();
    await page.keyboard.press("ArrowLeft");

    await tabToAndPress(page, "link", "Take over");
    await tabToAndPress(page, "button", "Hand over the keyboard");
    await expect(page.getByRole("textbox")).toBeFocused();
    await visitor.type(slicePresses(intruder, 0, 300));
    await tabToAndPress(page, "button", "It’s me");
    await expect(page.getByLabel("Password")).toBeFocused();
    await page.keyboard.type("not the password\n");
    await expect(page.getByText("do not match")).toBeVisible();
    await page.keyboard.press("ControlOrMeta+a");
    await page.keyboard.type(`${PASSWORD}\n`);
    await expect(page.getByText("This session is locked.")).toBeHidden();

    await tabToAndPress(page, "link", "Send money");
    await tabToAndPress(page, "button", "Send money");
    await expect(visitor.outcome).toContainText("Sent $85.00");
    await tabToAndPress(page, "link", "Your data");
    await tabToAndPress(page, "button", "Delete and start over");
    await tabToAndPress(page, "button", "Delete everything");
    await expect(page.getByText("Deleted.")).toBeVisible();
  });
});

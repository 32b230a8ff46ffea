// `watch.guard` on a form, among the host page's own headers and handlers.
import type { Page } from "@playwright/test";
import type { GuardOptions } from "../../js/src/types.ts";
import { replay } from "../support/replay.ts";
import { expect, expectState, openPage, simulateSleep, test } from "./fixture.ts";
import { getOwnerPresses } from "./typists.ts";

/** Fills the form and guards it. The code of an error goes in the page's title. */
const guardForm = (page: Page, options: Pick<GuardOptions, "recognizedWithin"> = {}) =>
  page.locator("form").evaluate((form: HTMLFormElement, options) => {
    form.amount.value = "250";
    watch.guard(form, {
      ...options,
      onError: (error) => Object.assign(document, { title: Object(error).code }),
    });
  }, options);

/** Playwright's own click would move the mouse, and wait for the next page. */
const clickByScript = (page: Page) =>
  page.locator("button").evaluate((button: HTMLElement) => button.click());

const expectSent = (page: Page) => expect(page.getByText('{"amount":"250","speed":"fast"}')).toBeVisible();

test("the owner's form is sent with no step-up", async ({ page, enrolled }) => {
  await openPage(page, enrolled);
  await guardForm(page);
  await replay(page, getOwnerPresses(300));
  await clickByScript(page);
  await expectSent(page);
  expect(await page.context().cookies()).toEqual([]);
});

test("recognizedWithin passes an owner who has paused", async ({ page, enrolled }) => {
  await openPage(page, enrolled);
  await expect(guardForm(page, { recognizedWithin: -1 })).rejects.toThrow("recognizedWithin must be");
  await guardForm(page, { recognizedWithin: 600_000 });
  await page
    .locator("form")
    .evaluate((form) => form.setAttribute("action", "/transfer?recognizedWithin=600000"));
  await replay(page, getOwnerPresses(300));
  await simulateSleep(page, 120_000);
  await expectState(page, { reason: "idle" });
  await clickByScript(page);
  await expectSent(page);
});

test.describe(() => {
  test.use({ backend: { proofCookie: true } });

  test("the proof cookie passes a guard that never sees the field", async ({ page, enrolled }) => {
    await openPage(page, enrolled);
    await guardForm(page);
    await page.evaluate(() =>
      addEventListener(
        "formdata",
        ({ formData }: FormDataEventInit & Event) => formData.delete("stillyou-proof"),
        true,
      ),
    );
    await replay(page, getOwnerPresses(300));
    await clickByScript(page);
    await expectSent(page);
    expect(await page.context().cookies()).toMatchObject([
      { name: "stillyou-proof", path: "/", sameSite: "Strict" },
    ]);
  });
});

test.describe("after a recent authentication", () => {
  test.use({ backend: { freshFor: 300_000 } });
  test.beforeEach(async ({ page, app }) => {
    await openPage(page, app);
    await guardForm(page);
  });

  test("a captcha's handler may cancel the submission and submit again", async ({ page, app }) => {
    await page.locator("form").evaluate((form: HTMLFormElement) => {
      let isSolved = false;
      form.addEventListener("submit", (event) => {
        if (isSolved) return;
        event.preventDefault();
        setTimeout(() => {
          isSolved = true;
          form.requestSubmit(event.submitter);
          isSolved = false;
        }, 100);
      });
    });
    await page.click("button");
    await expectSent(page);
    expect(app.getAcceptedClaims("check")).toHaveLength(1);
  });

  test("a form that the app sends itself has a check and a new proof at each click", async ({
    page,
    app,
  }) => {
    const proofs = await page.locator("form").evaluateHandle((form: HTMLFormElement) => {
      const proofs = new Set();
      form.addEventListener("submit", (event) => {
        event.preventDefault();
        proofs.add(new FormData(form).get("stillyou-proof"));
      });
      return proofs;
    });
    for (const count of [1, 2]) {
      await page.click("button");
      await expect.poll(() => proofs.evaluate(({ size }) => size)).toBe(count);
    }
    expect(app.getAcceptedClaims("check")).toHaveLength(2);
  });

  test("an outage blocks the form while the backend enforces", async ({ page, app }) => {
    app.isDown = true;
    await clickByScript(page);
    await expect(page).toHaveTitle("backend-failed");
    await expect(page.locator("[name=amount]")).toHaveValue("250");
  });
});

test.describe("in observe mode the form is sent", () => {
  test.use({ backend: { observe: true } });

  for (const outage of ["fails", "never responds", "has been down since the page loaded"]) {
    test(`if the endpoint ${outage}`, async ({ page, app }) => {
      app.isDown = outage.startsWith("has been down");
      await openPage(page, app);
      app.isDown = true;
      if (outage === "never responds") await page.route("**/stillyou/*", () => {});
      await guardForm(page);
      await clickByScript(page);
      await expectSent(page);
    });
  }
});

test.describe("for anybody else", () => {
  test.use({ backend: { stepUpUrl: "/step-up", freshFor: 60_000 } });
  test.beforeEach(({ app }) => app.signInEarlier());

  async function openPopup(page: Page, url: string): Promise<Page> {
    await openPage(page, { url });
    await guardForm(page);
    const [popup] = await Promise.all([page.context().waitForEvent("page"), page.click("button")]);
    await popup.locator("button").waitFor();
    return popup;
  }

  for (const policy of ["unsafe-none", "same-origin"]) {
    test(`the form steps up in a popup, under the opener policy ${policy}`, async ({ page, app }) => {
      const popup = await openPopup(page, `${app.url}?coop=${policy}`);
      // The guard must first have seen whether the popup reads as closed.
      await page.waitForResponse("**/session");
      await clickByScript(popup);
      await expectSent(page);
    });
  }

  test("closing the popup and returning to the page cancels the submission", async ({ page, app }) => {
    await (await openPopup(page, app.url)).close();
    await page.click("textarea");
    await expect(page).toHaveTitle("needs-authentication");
    await expect(page.locator("[name=amount]")).toHaveValue("250");
  });

  test("so does a stepUp that returns false", async ({ page, app }) => {
    await openPage(page, app);
    const code = await page.locator("form").evaluate(
      (form: HTMLFormElement) =>
        new Promise((resolve) => {
          watch.guard(form, { stepUp: () => false, onError: (error) => resolve(Object(error).code) });
          form.requestSubmit();
        }),
    );
    expect(code).toBe("needs-authentication");
  });
});

import { expect, test } from "@playwright/test";
import { SETTINGS, startService } from "../service/support/service.ts";
import { confirmAction } from "./support/fixtures.ts";

test.use({ httpCredentials: { username: "night-shift", password: SETTINGS.STILLYOU_ADMIN_TOKEN } });

test("under the service an operator signs in with the admin token, and is named in the audit log", async ({
  page,
}) => {
  await using service = await startService();
  expect((await fetch(`${service.url}/admin/`)).status).toBe(401);

  await page.goto(`${service.url}/admin`);
  await page.getByRole("link", { name: "Enforcement" }).click();
  await page.getByRole("radio", { name: /^Observe/ }).check();
  await confirmAction(page, "Apply…", "Apply");
  await page.getByRole("link", { name: "Audit log" }).click();
  await expect(page.getByRole("cell")).toContainText(["night-shift", "Changed enforcement"]);
});

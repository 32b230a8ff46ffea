import { getRequestListener } from "@hono/node-server";
import { test as base, expect, type Page } from "@playwright/test";
import { consoleFiles } from "stillyou/console";
import { listenOnFreePort } from "../../support/http.ts";
import { createDeployment, type Deployment, SimulatedUser } from "./deployment.ts";

interface Fixtures {
  /** Where the deployment's clock starts. */
  startTime: string;
  deployment: Deployment;
  /** Loads the built console at a hash. An uncaught error or a CSP violation fails the test. */
  openConsole(hash: string): Promise<void>;
  /** Enrolls a user, and then raises an alarm that locks their session. */
  lockUser(userId: string): Promise<SimulatedUser>;
}

/** Playwright's `test`, with a backend and a console for each test. */
export const test = base.extend<Fixtures>({
  startTime: ["2027-01-05T08:00:00Z", { option: true }],
  deployment: async ({ startTime }, use) => {
    const deployment = createDeployment(consoleFiles, new Date(startTime));
    await use(deployment);
    await deployment.stillYou.close();
  },
  openConsole: async ({ page, deployment }, use) => {
    const { server, port } = await listenOnFreePort();
    server.on(
      "request",
      getRequestListener((request) => deployment.stillYou.handleAdmin(request), {
        overrideGlobalObjects: false,
      }),
    );
    const errors: unknown[] = [];
    page.on("pageerror", (error) => errors.push(error));
    page.on(
      "console",
      (message) => message.text().includes("Content Security Policy") && errors.push(message.text()),
    );
    await use(async (hash) => {
      await page.goto(`http://localhost:${port}/ops/admin/${hash}`);
      await page.getByRole("heading", { level: 1 }).waitFor();
    });
    server.close().closeAllConnections();
    expect(errors).toEqual([]);
  },
  lockUser: ({ deployment }, use) =>
    use(async (userId) => {
      const user = new SimulatedUser(deployment, userId);
      await user.signIn();
      await user.decide("owner", { keysProgress: 1, mouseProgress: 0.4 });
      deployment.clock.advance(20_000);
      await user.decide("intruder", {
        modality: "keys",
        riseSeconds: 12,
        keysProgress: 1,
        mouseProgress: 0.4,
      });
      deployment.clock.advance(1000);
      return user;
    }),
});

/** Clicks the button `name`, and then the button `confirmation` in the dialog that it opens. */
export async function confirmAction(page: Page, name: string, confirmation = name): Promise<void> {
  await page.getByRole("button", { name, exact: true }).first().click();
  await page.getByRole("dialog").getByRole("button", { name: confirmation, exact: true }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
}

import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { slicePresses } from "../../support/traces.ts";
import { test as base } from "./fixtures.ts";
import { startSite } from "./site.ts";
import { getFluentPair } from "./typists.ts";
import { Visitor } from "./visitor.ts";

/** How many of the owner's presses the profile has seen. */
export const ENROLLMENT_PRESSES = 700;

/**
 * A `test` whose `visitor` is an enrolled owner's browser, just signed in, where nobody has typed yet. The owner
 * enrolls once, and each test gets a copy of the databases.
 */
export const test = base.extend<object, { enrolled: { name: string; dataDirectory: string } }>({
  enrolled: [
    async ({ browser }, use) => {
      const dataDirectory = mkdtempSync(join(tmpdir(), "stillyou-demo-"));
      const owner = new Visitor(await browser.newPage(), await startSite(dataDirectory));
      const name = await owner.enter();
      await owner.enroll(slicePresses(getFluentPair().owner, 0, ENROLLMENT_PRESSES));
      await owner.reload();
      await owner.page.close();
      owner.site.close();
      await use({ name, dataDirectory });
      rmSync(dataDirectory, { recursive: true });
    },
    { scope: "worker", timeout: 180_000 },
  ],
  dataDirectory: async ({ dataDirectory, enrolled }, use) => {
    cpSync(enrolled.dataDirectory, dataDirectory, { recursive: true });
    await use(dataDirectory);
  },
  visitor: async ({ visitor, enrolled }, use) => {
    await visitor.signIn(enrolled.name);
    await expect(visitor.status).toHaveText("unknown");
    await use(visitor);
  },
});

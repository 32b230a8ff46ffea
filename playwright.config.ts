import { defineConfig } from "@playwright/test";
import { getChromiumOptions } from "./tests/support/chromium.ts";

// Each suite starts its own servers on free ports, so any file can run alone.
export default defineConfig({
  testDir: "tests",
  testMatch: "**/*.spec.ts",
  timeout: 180_000,
  // Longer than the 30 s that the page may wait between two tries. Only a failing test waits it out.
  expect: { timeout: 45_000 },
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: { launchOptions: getChromiumOptions() },
});

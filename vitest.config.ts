import { defineConfig } from "vitest/config";

// `*.test.ts` runs here, in Node. `*.spec.ts` needs a browser, and Playwright runs it.
export default defineConfig({
  test: {
    include: ["{js,tests,examples,bench,scripts,demo-site}/**/*.test.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});

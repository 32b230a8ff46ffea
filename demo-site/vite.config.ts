import { defineConfig } from "vite";

export default defineConfig({
  logLevel: "warn",
  build: {
    // The Content Security Policy allows no `data:` address.
    assetsInlineLimit: 0,
    // The icons say "use client", which means nothing without server components.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});

// Builds dist/server from js/src. It needs no wasm, so the Dockerfile runs it on its own.
import { build } from "esbuild";

await build({
  entryPoints: {
    index: "js/src/server/index.ts",
    express: "js/src/server/adapters/express.ts",
    hono: "js/src/server/adapters/hono.ts",
    service: "js/src/service/main.ts",
    testing: "js/src/testing.ts",
  },
  outdir: "dist/server",
  platform: "node",
  target: "node26",
  format: "esm",
  bundle: true,
  splitting: true,
  packages: "external",
  logLevel: "warning",
});
await import("./build-console.ts");

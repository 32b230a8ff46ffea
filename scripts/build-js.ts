// Builds dist/ from js/src, after build-wasm.sh has put the engine there.
import { execFileSync } from "node:child_process";
import { copyFile, mkdir, readFile, rm } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { type BuildOptions, build, type Plugin } from "esbuild";

const PAGE_ENTRIES = {
  index: "js/src/index.ts",
  diagnostics: "js/src/diagnostics.ts",
  react: "js/src/react.ts",
  recorder: "js/src/recorder.ts",
};

/** The one way to name a file that browsers and every bundler understand. */
const ASSET_URL = /new URL\("(\.[^"]+)", import\.meta\.url\)/g;

/** Puts each file that the source names by URL beside the scripts, as esbuild leaves such URLs alone. */
const assetsBesideScripts: Plugin = {
  name: "assets-beside-scripts",
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      for (const [, asset = ""] of source.matchAll(ASSET_URL)) {
        await copyFile(resolve(dirname(path), asset), `dist/${basename(asset)}`);
      }
      const beside = (_: string, asset: string) => `new URL("./${basename(asset)}", import.meta.url)`;
      return { contents: source.replace(ASSET_URL, beside), loader: "ts" };
    });
  },
};

/** Gzip compresses base64 badly, but does recover its overhead. So these files are compressed before they are encoded. */
const embedCompressed: Plugin = {
  name: "embed-compressed",
  setup(bundler) {
    bundler.onLoad({ filter: /\.(wasm|bin)$/ }, async ({ path }) => ({
      contents: gzipSync(await readFile(path), { level: 9 }),
      loader: "binary",
    }));
  },
};

const shared: BuildOptions = { bundle: true, packages: "external", target: "es2022", logLevel: "warning" };
const page: BuildOptions = { minify: true, sourcemap: "linked", plugins: [assetsBesideScripts] };

await rm("dist", { recursive: true, force: true });
await mkdir("dist");
await build({
  ...shared,
  ...page,
  entryPoints: PAGE_ENTRIES,
  outdir: "dist",
  format: "esm",
  splitting: true,
});
await import("./build-server.ts");
await build({
  ...shared,
  ...page,
  entryPoints: { stillyou: "js/src/standalone.ts" },
  outdir: "dist",
  format: "iife",
  globalName: "StillYou",
  plugins: [assetsBesideScripts, embedCompressed],
  // A classic script has no `import.meta`, and knows its own address only while it first runs.
  define: { "import.meta.url": "scriptUrl" },
  inject: ["js/src/script-url.ts"],
});
execFileSync("tsc", ["--project", "js/tsconfig.build.json"], { stdio: "inherit" });

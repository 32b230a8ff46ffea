// Builds dist/server/console.js: the page in js/src/console/app, inlined as text in a Node.js module.
import { readFile } from "node:fs/promises";
import { basename, extname } from "node:path";
import { build } from "esbuild";

const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
};

const { outputFiles } = await build({
  entryPoints: [
    { in: "js/src/console/app/main.tsx", out: "console" },
    { in: "js/src/console/app/styles/index.css", out: "console" },
    { in: "js/src/console/app/index.html", out: "index" },
    { in: "js/src/console/app/logo.svg", out: "logo" },
  ],
  loader: { ".html": "copy", ".svg": "copy" },
  // Preact's licence must accompany its code.
  footer: { js: `/*! Preact\n${await readFile("node_modules/preact/LICENSE", "utf8")}*/` },
  outdir: "dist/console",
  write: false,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2024",
  logLevel: "warning",
});

const files = outputFiles.map(({ path, text }) => [
  basename(path),
  { contentType: CONTENT_TYPES[extname(path)], body: text },
]);

await build({
  entryPoints: ["js/src/console/index.ts"],
  outfile: "dist/server/console.js",
  format: "esm",
  define: { BUNDLED_FILES: JSON.stringify(Object.fromEntries(files)) },
  logLevel: "warning",
});

import type { LaunchOptions } from "@playwright/test";
import which from "which";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** How to launch the system's Chromium: `CHROME_BIN`, or else the first one on `PATH`. */
export function getChromiumOptions(): LaunchOptions {
  const executablePath =
    process.env.CHROME_BIN ?? NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!executablePath) throw new Error("No Chromium on PATH. Run `make test`, or set CHROME_BIN.");
  return { executablePath, args: ["--disable-gpu", "--disable-quic"] };
}

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { PAGES, readTokens } from "./markdown.ts";

/** The anchors that GitHub gives to a page's headings. */
function readAnchors(page: string): string[] {
  return readTokens(page)
    .filter((token) => token.type === "heading")
    .map(({ raw }) => raw.replace(/^#+/, "").trim().toLowerCase())
    .map((text) => text.replace(/[^\p{L}\p{N}_ -]/gu, "").replaceAll(" ", "-"));
}

test.each(PAGES)("the links in %s have a target", (page) => {
  for (const token of readTokens(page)) {
    if ((token.type !== "link" && token.type !== "image") || URL.canParse(token.href)) continue;
    const [path, anchor] = token.href.split("#");
    const target = path ? join(dirname(page), path) : page;
    expect.soft(existsSync(target), token.href).toBe(true);
    if (anchor && target.endsWith(".md") && existsSync(target))
      expect.soft(readAnchors(target)).toContain(anchor);
  }
});

// Code in the documentation is quoted from files that other tests run, so it cannot go stale.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { PAGES, readSnippets } from "./markdown.ts";

/** Blocks that are data or output. `sh` is run by commands.test.ts. */
const NOT_QUOTED = ["text", "json", "csv", "http", "mermaid", "sh"];

/** The first run of lines that the source lacks. A line `// ...` or `# ...` skips ahead. */
function findMissingLines(snippet: string, source: string): string | undefined {
  const normalizeLines = (text: string) => `\n${text.trim().replace(/[ \t]*\n\s*/g, "\n")}\n`;
  let rest = normalizeLines(source);
  for (const run of snippet.split(/^\s*(?:\/\/|#) \.\.\.$/m).filter((run) => run.trim())) {
    const start = rest.indexOf(normalizeLines(run));
    if (start < 0) return run;
    rest = rest.slice(start + normalizeLines(run).length - 1);
  }
  return undefined;
}

test("a quotation may differ in indentation and skip lines, but not change or reorder them", () => {
  const source = "if (a) {\n  b();\n  c();\n  d();\n}";
  expect(findMissingLines("b();\n// ...\nd();", source)).toBeUndefined();
  expect(findMissingLines("b();\nd();", source)).toBeDefined();
  expect(findMissingLines("d();\n// ...\nb();", source)).toBeDefined();
  expect(findMissingLines("b(", source)).toBeDefined();
});

describe.each(PAGES)("%s", (page) => {
  test("quotes its code from tested files", () => {
    for (const { language, code, source } of readSnippets(page)) {
      if (source) {
        expect.soft(findMissingLines(code, readFileSync(source, "utf8")), `not in ${source}`).toBeUndefined();
      } else {
        expect.soft(NOT_QUOTED, `this needs <!-- from PATH --> above it:\n${code}\n`).toContain(language);
      }
    }
  });
});

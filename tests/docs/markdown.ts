import { globSync, readFileSync } from "node:fs";
import { marked, type Token } from "marked";

/** A fenced block in the documentation. */
export interface Snippet {
  page: string;
  language: string;
  code: string;
  /** The file named by a `<!-- from PATH -->` comment just above. */
  source?: string;
}

/** The pages that people read. */
export const PAGES = globSync(["*.md", "{docs,models,demo-site,examples}/*.md"]).sort();

/** The page's tokens, nested ones too, in reading order. */
export function readTokens(page: string) {
  const all: Token[] = [];
  marked.walkTokens(marked.lexer(readFileSync(page, "utf8")), (token) => {
    if (token.type !== "space") all.push(token);
  });
  return all;
}

/** The page's fenced blocks. */
export function readSnippets(page: string): Snippet[] {
  return readTokens(page).flatMap((token, index, all) => {
    if (token.type !== "code") return [];
    const source = all[index - 1]?.raw.match(/^\s*<!-- from (\S+) -->\s*$/)?.[1];
    return { page, language: token.lang ?? "", code: token.text, source };
  });
}

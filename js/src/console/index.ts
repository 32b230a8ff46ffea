/** `stillyou/console`: the operator's web page, for the option `admin.files`. */

/** Defined by scripts/build-console.ts. */
declare const BUNDLED_FILES: typeof consoleFiles;

/** The page's files by name. Their text is part of this module, so no bundler can leave them behind. */
export const consoleFiles: Record<string, { contentType: string; body: string }> = BUNDLED_FILES;

/** Where the script-tag file came from. The build puts this in place of `import.meta.url`. */
export const scriptUrl =
  (globalThis.document?.currentScript as HTMLScriptElement | null)?.src || globalThis.document?.baseURI;

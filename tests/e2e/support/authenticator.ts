import type { Page } from "@playwright/test";

const OPTIONS = {
  protocol: "ctap2",
  transport: "internal",
  hasResidentKey: true,
  hasUserVerification: true,
  isUserVerified: true,
} as const;

/**
 * Gives the page a virtual authenticator that approves everything. Chromium drops it whenever a DevTools session
 * ends, as each replay's does, and `reconnect` brings it back with its passkeys.
 */
export async function addAuthenticator(page: Page): Promise<{ reconnect(): Promise<void> }> {
  const devtools = await page.context().newCDPSession(page);
  const restorers: ((authenticatorId: string) => Promise<unknown>)[] = [];
  devtools.on("WebAuthn.credentialAdded", ({ credential }) =>
    restorers.push((authenticatorId) =>
      devtools.send("WebAuthn.addCredential", { authenticatorId, credential }),
    ),
  );

  async function reconnect(): Promise<void> {
    await devtools.send("WebAuthn.disable");
    await devtools.send("WebAuthn.enable");
    const { authenticatorId } = await devtools.send("WebAuthn.addVirtualAuthenticator", { options: OPTIONS });
    for (const restore of restorers) await restore(authenticatorId);
  }

  await reconnect();
  return { reconnect };
}

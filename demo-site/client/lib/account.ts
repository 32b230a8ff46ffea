import {
  type PublicKeyCredentialCreationOptionsJSON,
  type PublicKeyCredentialRequestOptionsJSON,
  startAuthentication,
  startRegistration,
} from "@simplewebauthn/browser";
import { api, readBody } from "./api.ts";
import { ApiError, VisibleError } from "./errors.ts";
import { account } from "./session.ts";

/** Tells the other tabs that the cookie has changed. */
const channel = new BroadcastChannel("pigeonhole-account");

/** Asks the server who is signed in. */
export async function loadAccount(): Promise<void> {
  const { account: current } = await readBody(api.account.$get());
  account.set(current && { ...current, freshUntilMs: Date.now() + current.freshMsLeft });
}

/** Reloads the account when another tab changes it, and when this tab is restored or shown again. */
export function keepAccountCurrent(): void {
  // A failure needs no message here: the server checks the guest again on the visitor's next action.
  const reloadAccount = () => document.hidden || loadAccount().catch(() => {});
  channel.addEventListener("message", reloadAccount);
  document.addEventListener("visibilitychange", reloadAccount);
}

async function updateAccount(request: Parameters<typeof readBody>[0]): Promise<void> {
  await readBody(request);
  channel.postMessage("changed");
  await loadAccount();
}

/** Leaves by a page load, which drops the guest's drafts from memory. */
async function endSession(request: Parameters<typeof readBody>[0], nextUrl: string): Promise<void> {
  await readBody(request);
  channel.postMessage("changed");
  location.assign(nextUrl);
}

/** Browsers report a dismissed prompt and a missing authenticator with the same error. */
function throwPasskeyError(cause: Error): never {
  const message =
    cause.name === "NotAllowedError"
      ? "No passkey was offered. The prompt was closed, or timed out."
      : "This browser could not use a passkey here.";
  throw new VisibleError(message, { cause });
}

/** Creates a guest. */
export const createGuest = () => updateAccount(api.account.guest.$post());

/** Records the guest's consent. */
export const recordConsent = () => updateAccount(api.account.consent.$post());

/** Gives the guest a password. */
export const createPassword = (password: string) =>
  updateAccount(api.password.register.$post({ json: { password } }));

/** Signs in, or steps up, with a password. */
export const verifyPassword = (name: string, password: string) =>
  updateAccount(api.password.verify.$post({ json: { name, password } }));

/** Gives the guest a passkey. */
export async function createPasskey(): Promise<void> {
  const options = await readBody(api.passkey["register-options"].$post());
  const optionsJSON = options as PublicKeyCredentialCreationOptionsJSON;
  const json = await startRegistration({ optionsJSON }).catch(throwPasskeyError);
  await updateAccount(api.passkey.register.$post({ json }));
}

/** Signs in, or steps up, with a passkey. */
export async function verifyPasskey(): Promise<void> {
  const options = await readBody(api.passkey["verify-options"].$post());
  const optionsJSON = options as PublicKeyCredentialRequestOptionsJSON;
  const json = await startAuthentication({ optionsJSON }).catch(throwPasskeyError);
  await updateAccount(api.passkey.verify.$post({ json }));
}

/** Signs out. */
export const signOut = () => endSession(api.account["sign-out"].$post(), "/");

/** Deletes the guest and their stillyou data, and returns to the first screen. */
export const deleteAccount = () => endSession(api.account.delete.$post(), "/?deleted");

/** Everything that the app and stillyou store on the guest. */
export const exportAccount = () => readBody(api.account.export.$post());

/** Whether `error` is the server's demand for a fresh authentication. */
export const needsAuthentication = (error: unknown) => error instanceof ApiError && error.status === 403;

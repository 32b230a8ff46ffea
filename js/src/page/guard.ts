import { StillYouError } from "../error.ts";
import type { GuardOptions } from "../types.ts";
import { createBackendError } from "./backend-error.ts";
import type { Instance } from "./instance.ts";
import { assertOption } from "./options.ts";
import { stepUpInPopup } from "./step-up.ts";
import { addNativeListener, bindToCurrentZone } from "./zone.ts";

/** The lifetime of the proof cookie, and the least that remains of a new proof's nonce. */
const PROOF_LIFETIME_MS = 30_000;

/** How long a submission waits for the check, unless the backend is known to enforce. */
const OBSERVE_TIMEOUT_MS = 2000;

/** Delays each submission until the backend would allow it. Returns the function that removes the guard. */
export function guardForm(form: HTMLFormElement, instance: Instance, options: GuardOptions = {}): () => void {
  assertOption(form?.requestSubmit, "guard needs a form element");
  const { recognizedWithin } = options;
  assertOption(
    recognizedWithin === undefined || (Number.isSafeInteger(recognizedWithin) && recognizedWithin >= 0),
    `recognizedWithin must be a whole number of milliseconds, not ${recognizedWithin}`,
  );
  const query = recognizedWithin === undefined ? "" : `?recognizedWithin=${recognizedWithin}`;
  const stepUp = bindToCurrentZone(options.stepUp);
  const onError = bindToCurrentZone(options.onError) ?? reportError;
  const { ownerDocument } = form;
  const field = Object.assign(ownerDocument.createElement("input"), {
    type: "hidden",
    name: "stillyou-proof",
  });
  const removal = new AbortController();
  const { signal } = removal;
  let isAuthorizing = false;
  /**
   * Until this time, a submission by script continues the last authorized one. A captcha's handler cancels that
   * one and submits the form again, and would do so forever if each of its submissions were delayed in turn.
   */
  let authorizedUntilMs = 0;

  async function attachProof() {
    const proof = await instance.signProof();
    if (signal.aborted) return;
    field.value = proof;
    form.append(field);
    const name = instance.host.session?.proofCookie;
    const attributes = `Path=/; SameSite=Strict; Max-Age=${PROOF_LIFETIME_MS / 1000}`;
    const secure = origin.startsWith("https:") ? "; Secure" : "";
    if (name) ownerDocument.cookie = `${name}=${proof}; ${attributes}${secure}`;
  }

  async function submit(submitter: HTMLElement | null) {
    await authorize(instance, query, stepUp, signal);
    await attachProof();
    if (signal.aborted) return;
    authorizedUntilMs = Date.now() + PROOF_LIFETIME_MS;
    // A framework may have rendered the button anew in the meantime.
    form.requestSubmit(submitter?.isConnected ? submitter : null);
  }

  function onSubmit(event: SubmitEvent) {
    if (Date.now() < authorizedUntilMs) {
      setTimeout(() => {
        // A handler that cancels the submission may spend the proof in a request of its own.
        if (event.defaultPrevented) void attachProof();
        else authorizedUntilMs = 0;
      });
      return;
    }
    // The app's own handlers see only the submission that has a proof.
    event.preventDefault();
    event.stopImmediatePropagation();
    if (isAuthorizing) return;
    isAuthorizing = true;
    submit(event.submitter)
      .catch((error: unknown) => signal.aborted || onError(error))
      .finally(() => {
        isAuthorizing = false;
      });
  }

  function onUserInput(event: Event) {
    if (event.isTrusted && isSubmitGesture(event, form)) authorizedUntilMs = 0;
  }

  addNativeListener(form, "submit", onSubmit, { capture: true, signal });
  for (const name of ["click", "keydown"]) {
    addNativeListener(ownerDocument, name, onUserInput, { capture: true, passive: true, signal });
  }
  return () => {
    removal.abort();
    field.remove();
  };
}

/** Whether `event` is a click on one of the form's submit buttons, or Enter in one of its controls. */
function isSubmitGesture(event: Event, form: HTMLFormElement): boolean {
  const control = (event.composedPath() as Partial<HTMLInputElement>[]).find((node) => node.form === form);
  return event.type === "click"
    ? control?.type === "submit" || control?.type === "image"
    : !!control && (event as KeyboardEvent).key === "Enter";
}

/** Resolves when the form may be submitted, after a step-up if the backend requires one. */
async function authorize(
  instance: Instance,
  query: string,
  stepUp: GuardOptions["stepUp"],
  signal: AbortSignal,
): Promise<void> {
  const { host, wasm } = instance;
  const isEnforcing = () => host.session?.observe === false;
  const check = instance.sendRequest("check", query);
  const timeout = new Promise<undefined>((resolve) => setTimeout(resolve, OBSERVE_TIMEOUT_MS));
  const response = await Promise.race([check, timeout.then(() => (isEnforcing() ? check : undefined))]);
  // After a fault no check can be sent, so the backend's own guard decides.
  if (response?.allowed || host.session?.observe || wasm.barrier.signal.aborted) return;
  if (response?.allowed === undefined && response?.error !== "signed_out") {
    if (isEnforcing()) throw createBackendError(response);
    return;
  }
  const result = await (stepUp ? stepUp() : stepUpInPopup(instance, response, signal));
  if (result === false || !(await instance.sendRequest("check", query))?.allowed) {
    const message = "The form was not sent, as it needs a fresh authentication.";
    throw new StillYouError("needs-authentication", message);
  }
}

import { Store } from "./store.ts";

/** What the step-up dialog asks the visitor to approve. */
export interface StepUpRequest {
  /** The action, as a sentence. */
  action: string;
  resolve(isConfirmed: boolean): void;
}

/** The request that the step-up dialog is showing. */
export const pendingStepUp = new Store<StepUpRequest | null>(null);

/** Asks for the passkey or password to approve `action`. Resolves with `false` if the visitor cancels. */
export async function requestStepUp(action: string): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>();
  pendingStepUp.set({ action, resolve });
  return promise.finally(() => pendingStepUp.set(null));
}

import { StillYouError } from "../error.ts";
import type { BackendResponse } from "./host.ts";
import type { Instance } from "./instance.ts";
import { addNativeListener } from "./zone.ts";

const POLL_INTERVAL_MS = 1000;

/** How long to wait for an authentication in a popup that reads as closed. */
const CLOSED_TIMEOUT_MS = 300_000;

/**
 * Opens `stepUpUrl` in a popup. Resolves when the epoch has changed, or the user has cancelled.
 *
 * Under `Cross-Origin-Opener-Policy` a popup that is still open can read as closed. The user has therefore
 * cancelled only once they have also returned to this page.
 */
export async function stepUpInPopup(
  instance: Instance,
  { stepUpUrl, epoch }: BackendResponse,
  signal: AbortSignal,
): Promise<void> {
  const popup = stepUpUrl && window.open(stepUpUrl, "stillyou-step-up", "popup,width=520,height=680");
  if (!popup) {
    const cause = stepUpUrl ? "The browser blocked the window" : "There is no stepUp or stepUpUrl";
    throw new StillYouError("needs-authentication", `${cause} for the authentication that this form needs.`);
  }
  let deadlineMs = Number.POSITIVE_INFINITY;
  let endDelay = () => {};
  let hasReturned = false;
  const onReturn = () => {
    hasReturned = true;
    if (popup.closed) endDelay();
  };
  const removers = ["focus", "pointerdown", "keydown"].map((name) =>
    addNativeListener(window, name, onReturn, { capture: true, passive: true }),
  );
  while (!signal.aborted && Date.now() < deadlineMs) {
    await new Promise<void>((resolve) => {
      endDelay = resolve;
      setTimeout(resolve, POLL_INTERVAL_MS);
    });
    if (!popup.closed) hasReturned = false;
    else if (hasReturned) break;
    else deadlineMs = Math.min(deadlineMs, Date.now() + CLOSED_TIMEOUT_MS);
    const latestEpoch = (await instance.sendRequest("session"))?.epoch;
    if (latestEpoch && latestEpoch !== epoch) break;
  }
  for (const remove of removers) remove();
  popup.close();
}

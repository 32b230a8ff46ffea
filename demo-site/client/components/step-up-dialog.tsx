import { verifyPasskey, verifyPassword } from "../lib/account.ts";
import { useMonitor } from "../lib/monitor.ts";
import { account } from "../lib/session.ts";
import { pendingStepUp } from "../lib/step-up.ts";
import { useStore } from "../lib/store.ts";
import { PasskeyButton, PasswordForm } from "./credentials.tsx";
import { Dialog } from "./dialog.tsx";

/** Asks for the guest's passkey or password whenever `requestStepUp` is called. */
export function StepUpDialog() {
  const { watch } = useMonitor();
  const guest = useStore(account);
  const request = useStore(pendingStepUp);
  if (!request || !guest) return null;

  async function confirmRequest(authentication: Promise<void>): Promise<void> {
    await authentication;
    await watch.refresh();
    // If the dialog was cancelled meanwhile, the request has already resolved with false.
    request?.resolve(true);
  }

  return (
    <Dialog title="Confirm it’s you" onCancel={() => request.resolve(false)}>
      <p className="approval">{request.action}</p>
      <p className="muted">Approve this with the {guest.credential} that you made at the start.</p>
      {guest.credential === "passkey" ? (
        <PasskeyButton label="Use my passkey" action={() => confirmRequest(verifyPasskey())} />
      ) : (
        <PasswordForm
          label="Confirm"
          onSubmit={({ password }) => confirmRequest(verifyPassword(guest.name, password))}
        />
      )}
    </Dialog>
  );
}

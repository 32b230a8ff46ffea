import { Download, Trash2 } from "lucide-react";
import { useState } from "react";
import { ActionButton, Button } from "../components/button.tsx";
import { Dialog } from "../components/dialog.tsx";
import { RequestList } from "../components/request-list.tsx";
import { ErrorMessage } from "../components/text.tsx";
import { deleteAccount, exportAccount, needsAuthentication } from "../lib/account.ts";
import { account } from "../lib/session.ts";
import { requestStepUp } from "../lib/step-up.ts";
import { useStore } from "../lib/store.ts";
import { useAction } from "../lib/use-action.ts";

async function downloadExport(): Promise<void> {
  const json = JSON.stringify(await exportAccount(), null, 2);
  const link = document.createElement("a");
  link.download = "pigeonhole-export.json";
  link.href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
  link.click();
  // Safari reads the URL only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Runs `action`, and once more after a step-up for `description` if the server asks for one. */
async function runWithStepUp(description: string, action: () => Promise<void>): Promise<void> {
  try {
    await action();
  } catch (error) {
    if (!needsAuthentication(error)) throw error;
    if (await requestStepUp(description)) await action();
  }
}

/** Every request that the page made, and the visitor's controls over their data. */
export function Privacy() {
  const name = useStore(account)?.name;
  const { runAction, isBusy, error } = useAction();
  const [isConfirming, setIsConfirming] = useState(false);

  return (
    <>
      <section className="card stack" aria-labelledby="data-title">
        <div className="spread">
          <div>
            <h2 id="data-title">Your data</h2>
            <p className="muted">An intruder can do neither: both need fresh proof.</p>
          </div>
          <div className="spread">
            <Button
              icon={Download}
              isBusy={isBusy}
              onClick={() => runAction(() => runWithStepUp(`Export the data of ${name}.`, downloadExport))}
            >
              Export
            </Button>
            <Button className="danger" icon={Trash2} onClick={() => setIsConfirming(true)}>
              Delete and start over
            </Button>
          </div>
        </div>
        <ErrorMessage>{error}</ErrorMessage>
      </section>
      <RequestList />
      {isConfirming && (
        <Dialog title={`Delete ${name}?`} onCancel={() => setIsConfirming(false)}>
          <p className="muted">
            The account, its payments and its profile are erased. This cannot be undone.
          </p>
          <Button onClick={() => setIsConfirming(false)}>Keep my account</Button>
          <ActionButton
            className="danger"
            icon={Trash2}
            action={() => runWithStepUp(`Delete ${name} and all of its data.`, deleteAccount)}
          >
            Delete everything
          </ActionButton>
        </Dialog>
      )}
    </>
  );
}

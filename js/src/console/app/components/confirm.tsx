import type { ComponentChildren } from "preact";
import { useContext, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { postAction } from "../api.ts";
import { RefreshContext, useAction } from "../hooks.ts";

/** An action that needs the operator's confirmation. */
export interface ConfirmProps {
  /** The text of the button that performs it. */
  label: string;
  /** The question, which names the target. */
  question: string;
  /** Announced after success. */
  successMessage: string;
  isDestructive?: boolean;
  action: () => Promise<unknown>;
  /** The consequences. */
  children: ComponentChildren;
}

/** A modal confirmation, open while it is mounted. Cancel has the initial focus. */
export function ConfirmDialog({ onClose, ...props }: ConfirmProps & { onClose: () => void }) {
  const { refresh } = useContext(RefreshContext);
  const { runAction, isBusy, error } = useAction();
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);

  async function confirmAction(): Promise<void> {
    await props.action();
    dialog.current?.close();
    // The refresh may remove the button that opened the dialog.
    document.querySelector("h1")?.focus({ preventScroll: true });
    refresh(props.successMessage);
  }

  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose}>
      <h2 id={titleId}>{props.question}</h2>
      <p>{props.children}</p>
      <p class="muted">This is written to the audit log.</p>
      {error && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
      <div class="row">
        <button type="button" onClick={() => dialog.current?.close()}>
          Cancel
        </button>
        <button
          type="button"
          class="primary"
          data-tone={props.isDestructive ? "bad" : "accent"}
          aria-disabled={isBusy}
          onClick={() => runAction(confirmAction)}
        >
          {isBusy ? "Working…" : props.label}
        </button>
      </div>
    </dialog>
  );
}

/** A button that opens a ConfirmDialog. */
export function ConfirmButton(props: ConfirmProps) {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        class={props.isDestructive ? "danger" : undefined}
        onClick={() => setIsOpen(true)}
      >
        {props.label}
      </button>
      {isOpen && <ConfirmDialog {...props} onClose={() => setIsOpen(false)} />}
    </>
  );
}

/** Ends every lock of a user. */
export function UnlockButton({ userId }: { userId: string }) {
  return (
    <ConfirmButton
      label="Unlock"
      question={`Unlock ${userId}?`}
      successMessage={`Unlocked ${userId}.`}
      action={() => postAction("unlock", { userId })}
    >
      All of this user’s sessions and devices are unlocked, for whoever is at the keyboard. Verify who is
      asking first.
    </ConfirmButton>
  );
}

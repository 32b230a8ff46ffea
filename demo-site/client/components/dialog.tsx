import { X } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useId, useRef } from "react";
import { restoreFocus } from "../lib/focus.ts";

interface DialogProps {
  title: string;
  onCancel: () => void;
  children: ReactNode;
}

/** A modal dialog, open while it is mounted. Navigation cancels it, and the focus returns to where it was. */
export function Dialog({ title, onCancel, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const handleNavigation = useEffectEvent(onCancel);

  useEffect(() => {
    const opener = document.activeElement;
    const listener = () => handleNavigation();
    dialog.current?.showModal();
    addEventListener("hashchange", listener);
    return () => {
      removeEventListener("hashchange", listener);
      restoreFocus(opener);
    };
  }, []);

  return (
    <dialog ref={dialog} className="card" aria-labelledby={titleId} onClose={onCancel}>
      <div className="stack">
        <h2 id={titleId}>{title}</h2>
        {children}
      </div>
      <button type="button" className="quiet close" aria-label="Cancel" onClick={onCancel}>
        <X />
      </button>
    </dialog>
  );
}

import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Status } from "stillyou";

function focusHeading(heading: HTMLElement | null): void {
  heading?.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** A screen's heading. It takes the focus, so that keyboards and screen readers start from the new screen. */
export function Title({ children }: { children: ReactNode }) {
  return (
    <h1 tabIndex={-1} ref={focusHeading}>
      {children}
    </h1>
  );
}

/** Why an action failed, if it did. */
export function ErrorMessage({ children }: { children: string }) {
  if (!children) return null;
  return (
    <p className="error-message" role="alert">
      {children}
    </p>
  );
}

interface NoteProps {
  icon: LucideIcon;
  title: string;
  /** The status whose colour it takes. */
  tone: Status;
  action?: ReactNode;
  children: ReactNode;
}

/** A tinted box with a heading, a sentence or two, and perhaps a button. */
export function Note({ icon: Icon, title, tone, action, children }: NoteProps) {
  return (
    <div className="note" data-tone={tone}>
      <Icon />
      <p>
        <strong>{title}</strong> {children}
      </p>
      {action}
    </div>
  );
}

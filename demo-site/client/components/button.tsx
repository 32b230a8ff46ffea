import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { useAction } from "../lib/use-action.ts";
import { ErrorMessage } from "./text.tsx";

interface ButtonProps extends ComponentProps<"button"> {
  icon?: LucideIcon;
  isBusy?: boolean;
}

/** A button with a busy state. It uses `aria-disabled`, because a `disabled` button would lose the focus. */
export function Button({ icon: Icon, isBusy = false, children, ...props }: ButtonProps) {
  return (
    <button type="button" aria-disabled={isBusy} aria-busy={isBusy} {...props}>
      {isBusy ? <LoaderCircle className="spinner" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

/** A button that runs `action`, and shows its error. Another click retries. */
export function ActionButton({ action, ...props }: ButtonProps & { action: () => Promise<unknown> }) {
  const { runAction, isBusy, error } = useAction();
  return (
    <>
      <Button {...props} isBusy={isBusy} onClick={() => runAction(action)} />
      <ErrorMessage>{error}</ErrorMessage>
    </>
  );
}

/** Why something failed to load, with a button that tries again. */
export function LoadFailure({ message, onRetry }: { message: string; onRetry: () => void }) {
  return (
    <div className="stack load-failure">
      <ErrorMessage>{message}</ErrorMessage>
      <Button onClick={onRetry}>Try again</Button>
    </div>
  );
}

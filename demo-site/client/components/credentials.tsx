import { browserSupportsWebAuthn } from "@simplewebauthn/browser";
import { Fingerprint } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "../lib/use-action.ts";
import { ActionButton, Button } from "./button.tsx";
import { ErrorMessage } from "./text.tsx";

/** A passkey belongs to a domain name, so an IP address cannot have one. */
export const supportsPasskeys = browserSupportsWebAuthn() && !/^[\d.]+$|^\[/.test(location.hostname);

/** A button that runs a passkey ceremony. */
export function PasskeyButton({ label, action }: { label: string; action: () => Promise<void> }) {
  return (
    <ActionButton className="primary" icon={Fingerprint} action={action}>
      {label}
    </ActionButton>
  );
}

interface PasswordFormProps {
  label: string;
  /** Fields before the password, such as one called `name`. */
  children?: ReactNode;
  onSubmit: (fields: { name: string; password: string }) => Promise<void>;
}

/** A password form. It disables autofill, because a password that the browser types proves nothing. */
export function PasswordForm({ label, children, onSubmit }: PasswordFormProps) {
  const { runAction, isBusy, error } = useAction();
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        const fields = new FormData(event.currentTarget);
        runAction(() =>
          onSubmit({ name: String(fields.get("name")), password: String(fields.get("password")) }),
        );
      }}
    >
      {children}
      <label>
        Password
        <input
          name="password"
          type="password"
          placeholder="8 characters or more"
          autoComplete="new-password"
          minLength={8}
          maxLength={200}
          required
        />
      </label>
      <ErrorMessage>{error}</ErrorMessage>
      <Button type="submit" isBusy={isBusy}>
        {label}
      </Button>
    </form>
  );
}

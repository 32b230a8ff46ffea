import { PasskeyButton, PasswordForm, supportsPasskeys } from "../components/credentials.tsx";
import { Entry } from "../components/entry.tsx";
import { createPasskey, createPassword } from "../lib/account.ts";

/** Sets up step-up. It comes first, while the person at the keyboard is surely the owner. */
export function Credential({ name }: { name: string }) {
  return (
    <Entry title="Choose a way back in">
      <p className="muted">
        You are <strong>{name}</strong>. When stillyou locks the session, this is how you will prove that it
        is yours.
      </p>
      {supportsPasskeys && (
        <>
          <PasskeyButton label="Create a passkey" action={createPasskey} />
          <p className="divider">or, without an authenticator</p>
        </>
      )}
      <PasswordForm label="Use this password" onSubmit={({ password }) => createPassword(password)}>
        <label>
          Guest name
          <input name="name" value={name} autoComplete="username" readOnly />
          <small className="muted">Keep this name. You need it with your password to sign in again.</small>
        </label>
      </PasswordForm>
    </Entry>
  );
}

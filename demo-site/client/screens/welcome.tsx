import { EyeOff, Keyboard, Play, ShieldCheck, Trash2 } from "lucide-react";
import { Brand } from "../components/brand.tsx";
import { ActionButton } from "../components/button.tsx";
import { PasskeyButton, PasswordForm, supportsPasskeys } from "../components/credentials.tsx";
import { Note, Title } from "../components/text.tsx";
import { isTouchOnly, TouchNotice } from "../components/touch-notice.tsx";
import { createGuest, verifyPasskey, verifyPassword } from "../lib/account.ts";

const POINTS = [
  {
    Icon: Keyboard,
    title: "It learns your rhythm",
    text: "A minute of typing is enough for a first verdict.",
  },
  {
    Icon: ShieldCheck,
    title: "It notices a takeover",
    text: "Other hands lock the session, though the cookie is valid.",
  },
  {
    Icon: EyeOff,
    title: "Your keystrokes stay here",
    text: "Scoring runs in the page. You can check every request.",
  },
];

/** The first screen: what this is, and one click to enter. */
export function Welcome() {
  return (
    <div className="entry">
      <header>
        <Brand />
      </header>
      <main className="welcome">
        {location.search === "?deleted" && (
          <Note icon={Trash2} tone="owner" title="Deleted.">
            The account and its profile are gone.
          </Note>
        )}
        <Title>
          You signed in an hour ago. Is it <em>still you?</em>
        </Title>
        <p className="lead">
          stillyou tells a web app whether the person at the keyboard is the one who signed in, from how they
          type and point. Try to fool it: the tour takes three minutes.
        </p>
        <TouchNotice />
        <div className="actions" data-touch={isTouchOnly}>
          <ActionButton className={isTouchOnly ? "large" : "primary large"} action={createGuest}>
            Enter as a guest
          </ActionButton>
          <a className={isTouchOnly ? "button primary large" : "button large"} href="#sample">
            <Play /> Watch a takeover
          </a>
        </div>
        <details>
          <summary>Been here before? Sign in</summary>
          <div className="card stack">
            {supportsPasskeys && (
              <>
                <PasskeyButton label="Sign in with a passkey" action={verifyPasskey} />
                <p className="divider">or</p>
              </>
            )}
            <PasswordForm label="Sign in" onSubmit={({ name, password }) => verifyPassword(name, password)}>
              <label>
                Guest name
                <input
                  name="name"
                  placeholder="guest-1a2b3c4d"
                  autoComplete="username"
                  autoCapitalize="none"
                  required
                />
              </label>
            </PasswordForm>
          </div>
        </details>
        <ul className="points">
          {POINTS.map(({ Icon, title, text }) => (
            <li key={title} className="card">
              <Icon />
              <h2>{title}</h2>
              <p>{text}</p>
            </li>
          ))}
        </ul>
      </main>
    </div>
  );
}

import { Activity, Database, EyeOff, Trash2 } from "lucide-react";
import { ActionButton } from "../components/button.tsx";
import { Entry } from "../components/entry.tsx";
import { deleteAccount, recordConsent } from "../lib/account.ts";

const TERMS = [
  {
    Icon: Activity,
    title: "What is measured",
    text: "When your keys go down and up, and how your mouse moves, in this page only. Password fields are never read.",
  },
  {
    Icon: Database,
    title: "What the server keeps",
    text: "Verdicts and alarms, which an operator can see, and a profile: statistics of your timing, and how often you use common words and letter pairs. That is biometric data.",
  },
  {
    Icon: EyeOff,
    title: "What stays in the page",
    text: "What you write, each keystroke, and each mouse position.",
  },
  {
    Icon: Trash2,
    title: "What you can do",
    text: "Export or delete all of it at any time, under Your data.",
  },
];

/** Says plainly what will be watched, before anything is. */
export function Consent() {
  return (
    <Entry title="May we learn how you type and point?">
      <ul className="terms">
        {TERMS.map(({ Icon, title, text }) => (
          <li key={title}>
            <Icon />
            <p>
              <strong>{title}</strong> {text}
            </p>
          </li>
        ))}
      </ul>
      <div className="actions">
        <ActionButton className="primary" action={recordConsent}>
          I agree
        </ActionButton>
        <ActionButton action={deleteAccount}>No, thanks</ActionButton>
      </div>
    </Entry>
  );
}

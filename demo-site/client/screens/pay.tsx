import { Ban, Check, Circle, CircleCheck, CloudOff, Send } from "lucide-react";
import { useEffect, useState } from "react";
import type { Reason } from "stillyou";
import { MAX_TRANSFER_CENTS, PAYEES } from "../../server/samples.ts";
import type { Transfer } from "../../server/wallets.ts";
import { Button } from "../components/button.tsx";
import { Pigeonhole, useMailbox } from "../components/pigeonhole.tsx";
import { Note } from "../components/text.tsx";
import { TextArea } from "../components/text-area.tsx";
import { revealElement } from "../lib/focus.ts";
import { formatMoney, formatTime, REASONS } from "../lib/labels.ts";
import { useMonitor } from "../lib/monitor.ts";
import {
  type Challenge,
  type Draft,
  editDraft,
  getCents,
  type Outcome,
  paymentDraft,
  paymentOutcome,
  sendPayment,
} from "../lib/payment.ts";
import { account } from "../lib/session.ts";
import { requestStepUp } from "../lib/step-up.ts";
import { useStore } from "../lib/store.ts";
import { useAction } from "../lib/use-action.ts";
import { useDraftProps } from "../lib/use-retained-state.ts";

const PASS_EXPLANATIONS = {
  owner: "Nothing was asked of you: the request carried a signed, single-use decision that it is still you.",
  "fresh-authentication": "You authenticated in the last 10 seconds, which is proof enough.",
};

const describeDraft = (draft: Draft) => `${formatMoney(getCents(draft))} to ${draft.payee}`;

function explainChallenge({ status, reason }: Challenge): string {
  if (status === "intruder") return "The session is locked, because someone else was at the keyboard.";
  return `You have not just authenticated, and stillyou cannot vouch for you. ${REASONS[reason as Reason] ?? ""}`;
}

/** The guarded action, and why it passed or was refused. */
export function Pay() {
  const { watch } = useMonitor();
  const mailboxState = useMailbox();
  const { runAction, isBusy } = useAction();
  const draft = useStore(paymentDraft);
  const outcome = useStore(paymentOutcome);
  const isSent = outcome?.kind === "sent" && outcome.draft === draft;

  const submitDraft = (submitted: Draft, { needsStepUp = false } = {}) =>
    runAction(async () => {
      if (needsStepUp && !(await requestStepUp(`Send ${describeDraft(submitted)}.`))) return;
      await sendPayment(watch, submitted);
      mailboxState.reload();
    });

  return (
    <Pigeonhole tab="#pay" {...mailboxState}>
      <div className="pay">
        <form
          className="stack"
          onSubmit={(event) => {
            event.preventDefault();
            if (!isSent) submitDraft(draft);
          }}
        >
          <PaymentFields draft={draft} />
          <Button
            type="submit"
            className="primary"
            icon={isSent ? Check : Send}
            isBusy={isBusy}
            aria-disabled={isBusy || isSent}
          >
            {isSent ? "Sent" : "Send money"}
          </Button>
        </form>
        <div role="status" aria-label="Outcome">
          {outcome && <OutcomeNote outcome={outcome} onSubmit={submitDraft} />}
        </div>
        <GuardConditions />
        <RecentTransfers transfers={mailboxState.mailbox?.transfers ?? []} />
      </div>
    </Pigeonhole>
  );
}

function PaymentFields({ draft }: { draft: Draft }) {
  return (
    <>
      <div className="row">
        <label>
          To
          <select
            value={draft.payee}
            onChange={({ target }) => editDraft({ payee: target.value as Draft["payee"] })}
          >
            {PAYEES.map((payee) => (
              <option key={payee}>{payee}</option>
            ))}
          </select>
        </label>
        <label className="amount">
          Amount in $
          <input
            type="number"
            min={0.01}
            max={MAX_TRANSFER_CENTS / 100}
            step={0.01}
            required
            value={draft.amount}
            onChange={({ target }) => editDraft({ amount: target.value })}
          />
        </label>
      </div>
      <TextArea
        label="Note to self"
        {...useDraftProps("payment note")}
        rows={4}
        placeholder="Not recognized yet? Write a line here. It stays in this page."
      />
    </>
  );
}

interface OutcomeNoteProps {
  outcome: Outcome;
  onSubmit: (draft: Draft, options?: { needsStepUp: boolean }) => void;
}

function OutcomeNote({ outcome, onSubmit }: OutcomeNoteProps) {
  const [element, setElement] = useState<HTMLElement | null>(null);
  const { draft } = outcome;
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new outcome must come into view.
  useEffect(() => {
    revealElement(element);
    // The button that led to this outcome may have been removed with the previous one.
    if (element && document.activeElement?.matches("body, h1")) element.focus({ preventScroll: true });
  }, [element, outcome]);

  function startNewPayment(): void {
    document.querySelector("select")?.focus();
    editDraft();
  }

  return (
    <div ref={setElement} tabIndex={-1}>
      {outcome.kind === "sent" && (
        <Note
          icon={CircleCheck}
          tone="owner"
          title={`Sent ${describeDraft(draft)}.`}
          action={<Button onClick={startNewPayment}>New payment</Button>}
        >
          {PASS_EXPLANATIONS[outcome.transfer.passedOn]}
        </Note>
      )}
      {outcome.kind === "challenged" && (
        <Note
          icon={Ban}
          tone={outcome.challenge.status === "intruder" ? "intruder" : "unknown"}
          title={`Refused: ${describeDraft(draft)}. No money moved.`}
          action={<Button onClick={() => onSubmit(draft, { needsStepUp: true })}>Confirm and send</Button>}
        >
          {explainChallenge(outcome.challenge)}
        </Note>
      )}
      {outcome.kind === "rejected" && (
        <Note icon={Ban} tone="unknown" title="No money moved.">
          {outcome.message}
        </Note>
      )}
      {outcome.kind === "unconfirmed" && (
        <Note
          icon={CloudOff}
          tone="unknown"
          title={`No confirmation for ${describeDraft(draft)}.`}
          action={<Button onClick={() => onSubmit(draft)}>Try again</Button>}
        >
          The payment may have gone through. Trying again is safe: it is never made twice.
        </Note>
      )}
    </div>
  );
}

function RecentTransfers({ transfers }: { transfers: Transfer[] }) {
  if (!transfers.length) return null;
  return (
    <section className="transfers">
      <h2 className="eyebrow">Recent payments</h2>
      <ul>
        {transfers.map(({ idempotencyKey, payee, cents, createdAtMs }) => (
          <li key={idempotencyKey}>
            <time>{formatTime(createdAtMs)}</time> <span>{payee}</span> <b>−{formatMoney(cents)}</b>
          </li>
        ))}
      </ul>
    </section>
  );
}

/** The two conditions on which `requireOwner` passes, and whether each holds now. */
function GuardConditions() {
  const { status } = useStore(useMonitor().live).state;
  const freshUntilMs = useStore(account)?.freshUntilMs ?? 0;
  const [nowMs, setNowMs] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNowMs(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);

  const secondsLeft = status === "intruder" ? 0 : Math.round((freshUntilMs - nowMs) / 1000);
  const conditions = [
    {
      title: "It is still you",
      isMet: status === "owner",
      text: status === "owner" ? "Recognized right now." : `The status is “${status}”.`,
    },
    {
      title: "You just authenticated",
      isMet: secondsLeft > 0,
      text:
        secondsLeft > 0
          ? `Fresh for ${secondsLeft} more s.`
          : "That lasts 10 seconds here, and 5 minutes by default.",
    },
  ];
  return (
    <div className="conditions stack">
      <h2 className="eyebrow">The server needs one of these</h2>
      {conditions.map(({ title, isMet, text }) => (
        <div key={title} data-tone={isMet ? "owner" : undefined}>
          {isMet ? <CircleCheck /> : <Circle />}
          <p>
            <strong>{title}</strong> {text}
          </p>
        </div>
      ))}
      <code>await stillYou.requireOwner(request)</code>
    </div>
  );
}

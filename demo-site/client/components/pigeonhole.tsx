import { Bird, Inbox, Wallet } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useState } from "react";
import { api, type Mailbox, readBody } from "../lib/api.ts";
import { describeError } from "../lib/errors.ts";
import { formatMoney } from "../lib/labels.ts";
import { useMonitor } from "../lib/monitor.ts";
import { useStore } from "../lib/store.ts";
import { useRetainedState } from "../lib/use-retained-state.ts";
import { LoadFailure } from "./button.tsx";

/** The guest's mailbox. The server refuses it to an intruder, so it is loaded again when a lock ends. */
export function useMailbox() {
  const { live } = useMonitor();
  const isLocked = useStore(live).state.status === "intruder";
  const [mailbox, setMailbox] = useRetainedState<Mailbox | undefined>("mailbox", undefined);
  const [error, setError] = useState("");
  const reload = useCallback(() => {
    setError("");
    // The caller may have awaited a step-up, so this render's `isLocked` can be outdated.
    if (live.get().state.status === "intruder") return;
    readBody(api.mailbox.$get()).then(setMailbox, (failure) => setError(describeError(failure)));
  }, [live, setMailbox]);
  useEffect(() => {
    if (!isLocked) reload();
  }, [isLocked, reload]);
  return { mailbox: isLocked ? undefined : mailbox, isLocked, error, reload };
}

interface PigeonholeProps extends ReturnType<typeof useMailbox> {
  tab: "#inbox" | "#pay";
  children: ReactNode;
}

/** The frame of the sample app. */
export function Pigeonhole({ tab, mailbox, isLocked, error, reload, children }: PigeonholeProps) {
  return (
    <section className="card pigeonhole" aria-label="Pigeonhole, a sample app">
      <div className="app-bar">
        <strong>
          <Bird /> Pigeonhole
        </strong>
        <a href="#inbox" aria-current={tab === "#inbox" ? "page" : undefined}>
          <Inbox /> Inbox
        </a>
        <a href="#pay" aria-current={tab === "#pay" ? "page" : undefined}>
          <Wallet /> Wallet
        </a>
        <span className="balance">
          Play money <b>{mailbox ? formatMoney(mailbox.balanceCents) : isLocked ? "hidden" : "…"}</b>
        </span>
      </div>
      {error && !mailbox && <LoadFailure message={error} onRetry={reload} />}
      {children}
    </section>
  );
}

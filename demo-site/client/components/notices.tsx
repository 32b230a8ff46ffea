import { KeyRound, ShieldAlert } from "lucide-react";
import { REASONS } from "../lib/labels.ts";
import { useMonitor } from "../lib/monitor.ts";
import { isAlarmStored } from "../lib/request-log.ts";
import { account } from "../lib/session.ts";
import { requestStepUp } from "../lib/step-up.ts";
import { useStore } from "../lib/store.ts";
import { Button } from "./button.tsx";
import { Note } from "./text.tsx";

/** What the visitor must know on any screen: a lock, or a browser whose key is not bound. */
export function Notices() {
  const { status, reason } = useStore(useMonitor().live).state;
  const guest = useStore(account);
  const isStored = useStore(isAlarmStored);
  const renderButton = (action: string) => <Button onClick={() => requestStepUp(action)}>It’s me</Button>;
  return (
    <div role="alert">
      {status === "intruder" && (
        <Note
          icon={ShieldAlert}
          tone="intruder"
          title="This session is locked."
          action={renderButton("Unlock this session. No payment is sent.")}
        >
          {isStored ? (
            <>
              The server holds the alarm, so reloading will not help. Try to <a href="#pay">send money</a>
              {guest?.isOperator && (
                <>
                  , or{" "}
                  <a href={`/admin/#user?id=${guest.userId}`} target="_blank" rel="noopener">
                    see it in the console
                  </a>
                </>
              )}
              .
            </>
          ) : (
            "The alarm has not reached the server yet. This browser keeps it, and sends it as soon as it can."
          )}
        </Note>
      )}
      {(reason === "needs-authentication" || reason === "storage-unavailable") && (
        <Note
          icon={KeyRound}
          tone="unknown"
          title="This browser is not being watched."
          action={renderButton("Let stillyou watch this browser.")}
        >
          {REASONS[reason]}
        </Note>
      )}
    </div>
  );
}

import { ArrowRight, Gauge, LogOut } from "lucide-react";
import { useEffect } from "react";
import { AlarmQuestion } from "./components/alarm-question.tsx";
import { Brand } from "./components/brand.tsx";
import { Button } from "./components/button.tsx";
import { Notices } from "./components/notices.tsx";
import { StepUpDialog } from "./components/step-up-dialog.tsx";
import { ErrorMessage, Title } from "./components/text.tsx";
import { signOut } from "./lib/account.ts";
import { useMonitor } from "./lib/monitor.ts";
import { clearChallenge } from "./lib/payment.ts";
import { account } from "./lib/session.ts";
import { useStore } from "./lib/store.ts";
import { useAction } from "./lib/use-action.ts";
import { useHash } from "./lib/use-hash.ts";
import { Panel } from "./panel/panel.tsx";
import { StatusPill } from "./panel/status.tsx";
import { Enroll } from "./screens/enroll.tsx";
import { Inbox } from "./screens/inbox.tsx";
import { Pay } from "./screens/pay.tsx";
import { Privacy } from "./screens/privacy.tsx";
import { Takeover } from "./screens/takeover.tsx";

const STEPS = [
  {
    hash: "#teach",
    label: "Teach it",
    title: "Show it how you type",
    guide: "Type as usual, mistakes and all. First verdicts take about 250 key presses.",
    Screen: Enroll,
  },
  {
    hash: "#inbox",
    label: "Be yourself",
    title: "Answer some mail",
    guide: "This is an ordinary app with stillyou in it. Write a reply and watch the verdict form.",
    Screen: Inbox,
  },
  {
    hash: "#pay",
    label: "Send money",
    title: "Try something sensitive",
    guide: "While it is still you, nothing is asked. Then sit idle for 30 s, and try again.",
    Screen: Pay,
  },
  {
    hash: "#takeover",
    label: "Take over",
    title: "Put someone else at the keyboard",
    guide: "You have walked away, still signed in. The cookie is the same, but the hands are not.",
    Screen: Takeover,
  },
  {
    hash: "#privacy",
    label: "Your data",
    title: "What left this page",
    guide: "Every request since the page loaded, decoded. Look for anything that you wrote.",
    Screen: Privacy,
  },
] as const;

/** The five steps, beside the live panel. */
export function Tour() {
  const hash = useHash();
  const step = STEPS.find((candidate) => candidate.hash === hash) ?? STEPS[0];
  const next = STEPS[STEPS.indexOf(step) + 1];
  const isLocked = useStore(useMonitor().live).state.status === "intruder";
  const authenticatedAtMs = useStore(account)?.authenticatedAtMs;

  useEffect(() => {
    if (authenticatedAtMs && !isLocked) clearChallenge();
  }, [authenticatedAtMs, isLocked]);

  return (
    <div className="tour">
      <Header current={step.hash} />
      <main>
        <div className="intro">
          <div>
            <Title key={step.hash}>{step.title}</Title>
            <p>{step.guide}</p>
          </div>
          {next && (
            <a className="button" href={next.hash}>
              Next: {next.label} <ArrowRight />
            </a>
          )}
        </div>
        <Notices />
        <AlarmQuestion />
        <step.Screen />
      </main>
      <Panel />
      <StepUpDialog />
    </div>
  );
}

function Header({ current }: { current: string }) {
  const guest = useStore(account);
  const { live, simulated } = useMonitor();
  const liveSnapshot = useStore(live);
  const simulatedSnapshot = useStore(simulated);
  const { state } = simulatedSnapshot ?? liveSnapshot;
  const { runAction, isBusy, error } = useAction();
  return (
    <header>
      <Brand />
      <StatusPill status={state.status} isSimulated={simulatedSnapshot !== null} />
      <nav aria-label="Tour">
        {STEPS.map(({ hash, label }, index) => (
          <a key={hash} href={hash} aria-current={hash === current ? "step" : undefined}>
            <b>{index + 1}</b> <span>{label}</span>
          </a>
        ))}
      </nav>
      <div className="guest">
        {guest?.isOperator && (
          <a
            className="button quiet"
            href="/admin/"
            target="_blank"
            rel="noopener"
            aria-label="Operator’s console"
            title="Operator’s console"
          >
            <Gauge /> <span>Console</span>
          </a>
        )}
        <span>{guest?.name}</span>
        <Button
          className="quiet"
          icon={LogOut}
          isBusy={isBusy}
          aria-label="Sign out"
          title="Sign out"
          onClick={() => runAction(signOut)}
        />
      </div>
      <ErrorMessage>{error}</ErrorMessage>
    </header>
  );
}

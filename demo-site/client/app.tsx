import { useEffect, useState } from "react";
import { ActionButton, Button, LoadFailure } from "./components/button.tsx";
import { Entry } from "./components/entry.tsx";
import { loadAccount, signOut } from "./lib/account.ts";
import { describeError } from "./lib/errors.ts";
import { type Monitor, MonitorContext, startMonitor } from "./lib/monitor.ts";
import { account, isTabStale } from "./lib/session.ts";
import { useStore } from "./lib/store.ts";
import { useHash } from "./lib/use-hash.ts";
import { Consent } from "./screens/consent.tsx";
import { Credential } from "./screens/credential.tsx";
import { Sample } from "./screens/sample.tsx";
import { Welcome } from "./screens/welcome.tsx";
import { Tour } from "./tour.tsx";

/** Selects the screen. Monitoring starts only after consent. */
export function App() {
  const guest = useStore(account);
  const isStale = useStore(isTabStale);
  const hash = useHash();
  if (isStale) return <StaleTab />;
  if (guest === undefined) return <Unreachable />;
  if (!guest) return hash === "#sample" ? <Sample /> : <Welcome />;
  if (!guest.consented) return <Consent />;
  if (!guest.credential) return <Credential name={guest.name} />;
  return <MonitoredTour />;
}

function StaleTab() {
  return (
    <Entry title="This guest is no longer signed in">
      <p className="muted">
        They signed out or were deleted, perhaps in another tab. This tab has stopped, so that it cannot act
        on anybody else’s account.
      </p>
      <Button className="primary" onClick={() => location.assign("/")}>
        Continue
      </Button>
    </Entry>
  );
}

function Unreachable() {
  return (
    <Entry title="The demo’s server is not answering">
      <p className="muted">Check that it is running, and that you are online.</p>
      <ActionButton className="primary" action={loadAccount}>
        Try again
      </ActionButton>
    </Entry>
  );
}

function MonitoredTour() {
  const [monitor, setMonitor] = useState<Monitor>();
  const [error, setError] = useState("");
  useEffect(() => {
    const started = startMonitor();
    started.then(setMonitor, (failure) => setError(describeError(failure)));
    return () =>
      void started.then(
        ({ watch }) => watch.stop(),
        () => {},
      );
  }, []);

  if (error) {
    // A browser remembers a module that failed to download, so the retry is a page load.
    return (
      <Entry title="stillyou could not start">
        <LoadFailure message={error} onRetry={() => location.reload()} />
        <ActionButton className="quiet" action={signOut}>
          Sign out
        </ActionButton>
      </Entry>
    );
  }
  if (!monitor) return <Entry title="Starting stillyou…" />;
  return (
    <MonitorContext value={monitor}>
      <Tour />
    </MonitorContext>
  );
}

import { Bot } from "lucide-react";
import { useState } from "react";
import { Brand } from "../components/brand.tsx";
import { Button } from "../components/button.tsx";
import { createRun, Simulation } from "../components/simulation.tsx";
import { Title } from "../components/text.tsx";

/** A takeover on the sample profile. It needs no account, and reads none of the visitor's input. */
export function Sample() {
  const [run, setRun] = useState(createRun);
  return (
    <div className="entry">
      <header>
        <Brand />
      </header>
      <main className="sample stack">
        <Title>Watch a takeover</Title>
        <p className="muted">A sample user has walked away, still signed in. Both people are simulated.</p>
        <Simulation key={run.seed} run={run} method="default" />
        <div className="spread">
          <Button className="primary" icon={Bot} onClick={() => setRun(createRun())}>
            Another stranger
          </Button>
          <a className="button" href="#start">
            Back
          </a>
        </div>
      </main>
    </div>
  );
}

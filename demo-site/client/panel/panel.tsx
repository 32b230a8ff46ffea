import { useMonitor } from "../lib/monitor.ts";
import { useStore } from "../lib/store.ts";
import { EvidenceBars } from "./evidence-bars.tsx";
import { HeatMap } from "./heat-map.tsx";
import { MethodSwitch } from "./method-switch.tsx";
import { Rhythm } from "./rhythm.tsx";
import { StatusCard } from "./status.tsx";
import { SuspicionChart } from "./suspicion-chart.tsx";

/** What stillyou thinks, as it happens. While a simulated stranger types, it shows the sandbox instead. */
export function Panel() {
  const monitor = useMonitor();
  const live = useStore(monitor.live);
  const simulated = useStore(monitor.simulated);
  const snapshot = simulated ?? live;
  return (
    <aside className="card panel" aria-label="Live panel">
      <StatusCard state={snapshot.state} isSimulated={simulated !== null} />
      <SuspicionChart snapshot={snapshot} />
      <MethodSwitch />
      <EvidenceBars evidence={snapshot.evidence} />
      <div className="plots">
        <Rhythm />
        <HeatMap />
      </div>
    </aside>
  );
}

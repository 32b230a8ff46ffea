import type { Method } from "stillyou";
import { useMonitor } from "../lib/monitor.ts";
import { useStore } from "../lib/store.ts";

const METHODS: Record<Method, { label: string; description: string }> = {
  default: { label: "Default", description: "Learned comparers for keys and mouse. The most accurate." },
  fridman: { label: "Fridman", description: "Fridman et al. 2015: histograms and stylometry, which vote." },
  locklear: {
    label: "Locklear",
    description: "Locklear et al. 2014: holds, digraphs and bursts of writing.",
  },
};

/** Switches between the three methods, which all learn from the same input. */
export function MethodSwitch() {
  const { live, setMethod } = useMonitor();
  const current = useStore(live).method;
  return (
    <fieldset className="methods">
      <legend>Method</legend>
      <div>
        {(Object.keys(METHODS) as Method[]).map((name) => (
          <label key={name}>
            <input type="radio" name="method" checked={name === current} onChange={() => setMethod(name)} />
            {METHODS[name].label}
          </label>
        ))}
      </div>
      <small>{METHODS[current].description}</small>
    </fieldset>
  );
}

import type { Evidence } from "stillyou/diagnostics";

/** The evidence at which a bar is three quarters full. Sensors differ too much in strength for a linear scale. */
const EVIDENCE_SCALE = 1;
const FORMAT = { signDisplay: "exceptZero", minimumFractionDigits: 1, maximumFractionDigits: 1 } as const;

/** Each sensor's latest evidence: left against the owner, right for them. */
export function EvidenceBars({ evidence }: { evidence: Evidence[] }) {
  return (
    <section>
      <h3>
        Evidence by sensor <small>someone else ← → you</small>
      </h3>
      <ul className="evidence">
        {evidence.map(({ sensor, value }) => (
          <li key={sensor} data-tone={(value ?? 0) < 0 ? "intruder" : "owner"}>
            <span>{sensor.replaceAll(/[-_]/g, " ")}</span>
            <span className="track">
              <span style={{ transform: `scaleX(${Math.tanh((value ?? 0) / EVIDENCE_SCALE)})` }} />
            </span>
            <small>{value?.toLocaleString("en-US", FORMAT) ?? "abstains"}</small>
          </li>
        ))}
      </ul>
    </section>
  );
}

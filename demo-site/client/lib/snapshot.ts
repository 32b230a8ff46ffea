import type { Method, State, Status } from "stillyou";
import type { Evidence } from "stillyou/diagnostics";

/** How much time the chart spans. */
export const SPAN_MS = 60_000;

/** Pauses are clamped to this, so that the chart does not empty while the visitor reads. */
const MAX_GAP_MS = 4000;

/** One point of the suspicion chart. */
export interface Point {
  /** Time with the long pauses removed. */
  activeMs: number;
  /** Suspicion as a fraction of its limit. */
  fraction: number;
  status: Status;
}

/** An engine's output at one time. */
export interface Sample {
  state: State;
  method: Method;
  /** From the sensors of `method`. */
  evidence: Evidence[];
  timeMs: number;
}

/** What the live panel shows of one engine. */
export interface Snapshot extends Sample {
  history: Point[];
  /** The last evidence before the alarm, while the status is `intruder`. */
  alarm?: Pick<Sample, "method" | "evidence">;
}

/** The snapshot that results from adding `sample` to `previous`. */
export function createSnapshot(previous: Snapshot | undefined, sample: Sample): Snapshot {
  const { status, suspicion, limit } = sample.state;
  const points = previous?.history ?? [];
  const gapMs = Math.min(Math.max(sample.timeMs - (previous?.timeMs ?? 0), 0), MAX_GAP_MS);
  const activeMs = (points.at(-1)?.activeMs ?? 0) + gapMs;
  const fraction = status === "intruder" ? 1 : limit > 0 ? Math.min(suspicion / limit, 1) : 0;
  const history = [
    ...points.filter((point) => point.activeMs >= activeMs - SPAN_MS),
    { activeMs, fraction, status },
  ];
  if (status !== "intruder") return { ...sample, history };

  // An alarm resets the engine, so the panel keeps the evidence that led to it, for the method that raised it.
  const { method, evidence } = previous?.alarm ?? previous ?? sample;
  return {
    ...sample,
    history,
    alarm: { method, evidence },
    evidence: method === sample.method ? evidence : sample.evidence,
  };
}

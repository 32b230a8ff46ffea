import { useRetainedState } from "../lib/use-retained-state.ts";
import { Progress } from "./progress.tsx";

/** Positions in percent, chosen for long and short moves in every direction. */
const TARGETS = [
  [12, 50],
  [84, 25],
  [70, 78],
  [22, 22],
  [34, 76],
  [92, 60],
  [52, 22],
  [7, 78],
  [60, 62],
  [44, 40],
  [90, 22],
  [28, 55],
] as const;

/** A dot to chase, which gives the mouse sensors their first strokes. */
export function PointingGame({ progress }: { progress: number }) {
  const [hitCount, setHitCount] = useRetainedState("pointing hits", 0);
  const [left, top] = TARGETS[hitCount % TARGETS.length] ?? TARGETS[0];
  const isComplete = hitCount >= TARGETS.length;
  return (
    <section className="card stack" aria-labelledby="pointing-title">
      <div className="spread">
        <h2 id="pointing-title">Now point</h2>
        <span className="muted" role="status">
          {isComplete
            ? `${hitCount} hits. Move on: it learns the rest as you work.`
            : `${hitCount} of ${TARGETS.length}`}
        </span>
      </div>
      <div className="field">
        {hitCount === 0 && <p>Chase the dot. No mouse? Skip this: typing is enough.</p>}
        <button
          type="button"
          className="target"
          data-tone={isComplete ? "owner" : "learning"}
          aria-label="Target"
          style={{ left: `${left}%`, top: `${top}%` }}
          onClick={() => setHitCount(hitCount + 1)}
        />
      </div>
      <Progress value={progress} label="Pointing learned" />
    </section>
  );
}

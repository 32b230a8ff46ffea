import { useEffect, useRef } from "react";
import { GRID } from "../lib/activity.ts";
import { useMonitor } from "../lib/monitor.ts";
import { useStore } from "../lib/store.ts";

/** Where in the window the mouse has been. The canvas has a pixel for each cell, and CSS smooths it. */
export function HeatMap() {
  const heat = useStore(useMonitor().activity.heat);
  const canvas = useRef<HTMLCanvasElement>(null);
  const maxVisitCount = Math.max(...heat);

  useEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!context) return;
    context.reset();
    heat.forEach((visits, cell) => {
      if (!visits) return;
      const intensity = Math.log1p(visits) / Math.log1p(maxVisitCount);
      context.fillStyle = `hsl(${225 + 150 * intensity ** 2} 90% 60% / ${0.25 + 0.6 * intensity})`;
      context.fillRect((cell % GRID.columns) - 0.4, Math.floor(cell / GRID.columns) - 0.4, 1.8, 1.8);
    });
  }, [heat, maxVisitCount]);

  return (
    <figure>
      <h3>Your mouse</h3>
      <div className="plot" role="img" aria-label="A heat map of where your mouse has been">
        <canvas ref={canvas} width={GRID.columns} height={GRID.rows} />
      </div>
      <figcaption>{maxVisitCount ? "Where it has been" : "Waiting for a mouse"}</figcaption>
    </figure>
  );
}

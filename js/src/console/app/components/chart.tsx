import { useState } from "preact/hooks";
import type { Overview, Statistics } from "../../../server/admin/types.ts";
import { formatNumber, formatPeriod } from "../format.ts";
import { EmptyState, type Tone } from "./layout.tsx";

/** One layer of a stacked bar chart. */
export interface Series {
  label: string;
  tone: Tone;
  getValue(period: Statistics): number;
}

interface BarChartProps {
  overview: Overview;
  series: Series[];
  /** A dashed line, such as a configured rate. */
  reference?: { label: string; value: number };
  emptyTitle: string;
}

const KEY_STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** The smallest round number that is at least `value`. */
function getAxisMaximum(value: number): number {
  const magnitude = 10 ** Math.floor(Math.log10(value));
  return magnitude * ([1, 1.5, 2, 3, 4, 6, 8].find((step) => step * magnitude >= value) ?? 10);
}

/**
 * A stacked bar for each period. The legend shows the values of the period under the pointer, or of the one selected
 * with the arrow keys, and otherwise those of the whole range.
 */
export function BarChart({ overview, series, reference, emptyTitle }: BarChartProps) {
  const periods = overview.series;
  const [selectedIndex, setSelectedIndex] = useState<number>();
  const sumValues = (period: Statistics) => series.reduce((sum, { getValue }) => sum + getValue(period), 0);
  const peak = Math.max(0, ...periods.map(sumValues));
  if (!peak) return <EmptyState title={emptyTitle} />;

  const maximum = getAxisMaximum(Math.max(peak, reference?.value ?? 0));
  const toHeight = (value: number) => `${(100 * value) / maximum}%`;
  const getLabel = (index: number) =>
    formatPeriod(periods.at(index)?.start ?? overview.from, overview.interval);
  const currentIndex = selectedIndex ?? periods.length - 1;
  const shown = periods[selectedIndex ?? -1] ?? overview.totals;
  const readout = series.map(({ label, getValue }) => `${label} ${formatNumber(getValue(shown))}`).join(", ");

  function handleKey({ key }: KeyboardEvent): void {
    const index = currentIndex + (KEY_STEPS[key] ?? 0);
    if (periods[index]) setSelectedIndex(index);
  }

  return (
    <div class="chart">
      <div class="y-axis" aria-hidden="true">
        <span>{formatNumber(maximum)}</span>
        <span>0</span>
      </div>
      <div
        class="plot"
        role="slider"
        tabIndex={0}
        aria-label="Period"
        aria-valuemin={0}
        aria-valuemax={periods.length - 1}
        aria-valuenow={currentIndex}
        aria-valuetext={`${getLabel(currentIndex)}: ${readout}`}
        onKeyDown={handleKey}
        onFocus={() => setSelectedIndex(currentIndex)}
        onBlur={() => setSelectedIndex(undefined)}
        onPointerLeave={() => setSelectedIndex(undefined)}
      >
        {periods.map((period, index) => (
          <div
            key={period.start}
            class="bar"
            data-selected={index === selectedIndex}
            onPointerEnter={() => setSelectedIndex(index)}
          >
            {series.map(({ label, tone, getValue }) => (
              <span key={label} data-tone={tone} style={{ height: toHeight(getValue(period)) }} />
            ))}
          </div>
        ))}
        {reference && <div class="reference" style={{ bottom: toHeight(reference.value) }} />}
      </div>
      <div class="x-axis" aria-hidden="true">
        <span>{getLabel(0)}</span>
        {selectedIndex !== undefined && <strong>{getLabel(selectedIndex)}</strong>}
        <span>{getLabel(-1)}</span>
      </div>
      <ul class="legend">
        {series.map(({ label, tone, getValue }) => (
          <li key={label} data-tone={tone}>
            {label} <b>{formatNumber(getValue(shown))}</b>
          </li>
        ))}
        {reference && (
          <li class="dashed">
            {reference.label} <b>{formatNumber(reference.value)}</b>
          </li>
        )}
      </ul>
    </div>
  );
}

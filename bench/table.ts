/** One line of the speed and size table. */
export interface Row {
  measure: string;
  result: string;
  /** Missing where a figure is given only for information. */
  target?: { text: string; isMet: boolean };
}

/** A row whose value must not pass a limit. */
export function atMost(measure: string, value: number, limit: number, unit: string, detail?: string): Row {
  return {
    measure,
    result: `${figure(value)} ${unit}${detail ? ` (${detail})` : ""}`,
    target: { text: `${limit} ${unit}`, isMet: value <= limit },
  };
}

/** A number to three significant digits. */
export function figure(value: number): string {
  return value.toLocaleString("en-US", { maximumSignificantDigits: 3 });
}

/** The middle value, which a busy moment does not move. */
export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** Prints the head of a Markdown table. */
export function printHead(): void {
  console.log("| Measure | Target | Measured | Met |\n|---|---|---|---|");
}

/** Prints rows of that table. */
export function printRows(rows: readonly Row[]): void {
  for (const { measure, result, target } of rows) {
    console.log(
      `| ${measure} | ${target?.text ?? ""} | ${result} | ${target ? (target.isMet ? "yes" : "**no**") : ""} |`,
    );
  }
}

import { listen } from "./diagnostics.ts";
import type { Assets } from "./index.ts";
import { formatTraceRow, TRACE_HEADER } from "./trace.ts";

/** About 80 MB of CSV: a day of typing, or half an hour of a 1,000 Hz mouse that never rests. */
const MAX_EVENTS = 2_000_000;

const WARNING =
  "stillyou is recording. A trace holds everything that is typed on this page, except in password, card, " +
  "one-time-code and ignored fields. Keep it as you would keep the text itself.";

/** What `record` takes. */
export interface RecordOptions {
  /** Other addresses for the files that load on demand. */
  assets?: Assets;
}

/** A trace that is being recorded. It stays in the page's memory, and is never sent anywhere. */
export interface Recording {
  /** Also records a same-origin iframe's document. Returns the function that detaches it. */
  attach(document: Document): () => void;
  /** The trace so far, in the CSV format that the `stillyou` command reads. */
  csv(): string;
  /** Offers the trace so far as a download. The default name is `trace.csv`. */
  save(filename?: string): void;
  /** Stops listening. The trace can still be saved. */
  stop(): void;
}

/**
 * Records the events that the engine would see, for `stillyou eval` and `stillyou train`.
 *
 * **A trace holds what was typed.** Ask the person first.
 */
export async function record({ assets }: RecordOptions = {}): Promise<Recording> {
  const rows = [TRACE_HEADER];
  let latestMs = 0;
  const listener = await listen(
    (event) => {
      // Keyboard and mouse events can arrive slightly out of order, which a trace does not allow.
      latestMs = Math.max(latestMs, event.timeMs);
      const [x, y] = [event.x, event.y].map((pixels) => pixels && roundToThousandths(pixels));
      rows.push(formatTraceRow({ ...event, timeMs: roundToThousandths(latestMs), x, y }));
      if (rows.length === MAX_EVENTS) {
        console.warn(`stillyou has stopped recording at ${MAX_EVENTS} events. The trace can still be saved.`);
        // The listeners cannot be removed from inside one of them.
        queueMicrotask(() => listener.stop());
      }
    },
    { assets },
  );
  console.warn(WARNING);

  return {
    attach: listener.attach,
    csv: () => rows.join(""),
    save: (filename = "trace.csv") => download(new Blob(rows, { type: "text/csv" }), filename),
    stop: listener.stop,
  };
}

function roundToThousandths(value: number): number {
  return Math.round(value * 1000) / 1000;
}

function download(file: Blob, filename: string): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(file),
    download: filename,
  });
  link.click();
  // Safari reads the address only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

import type { Assets, Method, Options, Reason, State, Status, Watch } from "./types.ts";

/** One row of a trace. */
export interface TraceEvent {
  timeMs: number;
  /** `blur` is input going where it cannot be seen, and `unsupported` is touch, a pen or an input method. */
  event: "keydown" | "keyup" | "mousemove" | "mousedown" | "mouseup" | "wheel" | "blur" | "unsupported";
  /** The DOM's `code` for a key; `Left`, `Middle` or `Right` for a button. */
  code?: string;
  /** The DOM's `key`. */
  key?: string;
  x?: number;
  y?: number;
}

/** What one sensor made of the latest input. */
export interface Evidence {
  sensor: string;
  /** Above 0 speaks for the owner, below 0 against. Missing where the sensor abstained. */
  value?: number;
}

/** What the engine concluded, after a block of evidence or a change of verdict. */
export interface Decision {
  /** The time of the event that triggered it. */
  timeMs: number;
  verdict: Exclude<Status, "learning">;
  reason: Reason;
  suspicion: number;
}

/** What the diagnostic `start` takes. */
export interface DiagnosticOptions extends Options {
  /** Other methods to learn for, so that `setMethod` can switch to them at once. */
  alsoLearn?: Method[];
}

/** What a sandbox takes. */
export interface SandboxOptions {
  /** From `watch.profile()`, or a file that `stillyou enroll` wrote. The default is an empty one. */
  profile?: Uint8Array;
  method?: Method;
  falseAlarmsPerHour?: number;
  assets?: Assets;
}

/** A separate engine that holds a profile. It never listens, signs or learns. */
export interface Sandbox {
  /** After an alarm the evidence starts afresh, so look for `intruder` among the decisions. */
  readonly state: State;
  /** Feeds events, in time order, and returns the decisions that they led to. */
  push(events: readonly TraceEvent[]): Decision[];
  /** Each sensor's latest evidence. */
  evidence(): Evidence[];
  /** The events of a simulated person typing the text. The seed draws the person from population statistics. */
  simulate(options: { text: string; seed: number; startMs?: number }): TraceEvent[];
  /** Frees its memory. */
  close(): void;
}

/** A watch that can explain itself. */
export interface DiagnosticWatch extends Watch {
  /** The method in use. */
  readonly method: Method;
  /** Switches method. The suspicion and any alarm stay. */
  setMethod(method: Method): void;
  /** Each sensor's latest evidence. Read it from a subscriber. */
  evidence(): Evidence[];
  /** The profile as it stands in this page. */
  profile(): Uint8Array;
}

/** The listeners and the field filter, running without an engine. */
export type Listening = Pick<Watch, "attach" | "stop">;

/** What `inspectProfile` returns. */
export interface ProfileContents {
  /** The version of the stored format. */
  version: number;
  /** One for each way that the user types and points, from the primary one. */
  variants: { id: number; tables: ProfileTable[] }[];
}

/** One sensor's counts in a profile. */
export interface ProfileTable {
  sensor: string;
  modality: "keys" | "mouse";
  /** How many presses or strokes went into it. */
  sampleCount: number;
  /** How many cells it has, including the empty ones. */
  cellCount: number;
  /** The cells that are not empty. */
  cells: { index: number; count: number; sums: number[] }[];
}

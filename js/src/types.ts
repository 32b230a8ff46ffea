/** A choice of sensors and a fusion rule. The two published methods load more code and the language pack. */
export type Method = "default" | "fridman" | "locklear";

/** Who seems to be at the keyboard. */
export type Status = "learning" | "owner" | "unknown" | "intruder";

/** Why the status is what it is. */
export type Reason =
  /** The profile is still too thin for a verdict. */
  | "learning"
  /** The input looks like the owner's. */
  | "recognized"
  /** The input looked like somebody else's. Only a new authentication ends this. */
  | "alarm"
  /** There has been no input for 30 seconds. */
  | "idle"
  /** The input so far speaks clearly for nobody. */
  | "too-little-evidence"
  /** Touch, a pen, an input method or a very coarse clock, none of which has timing to go by. */
  | "unsupported-input"
  /** No hand made the latest input: a scanner, a macro or a script. It is neither scored nor learned. */
  | "automated-input"
  /** The input matches a new way of typing that a later authentication has yet to confirm. */
  | "candidate"
  /** This browser's key is not the one bound to the session. Signing in again binds it. */
  | "needs-authentication"
  /** The browser refuses IndexedDB, so the key did not outlive the last page. Signing in again binds a new one. */
  | "storage-unavailable"
  /** The backend says that nobody is signed in. */
  | "signed-out"
  /** The backend has not responded yet, so there is no profile to compare with. */
  | "backend-unreachable"
  /** The stored profile is damaged, or newer than this page's code. */
  | "profile-unreadable"
  /** The engine failed, and has stopped listening. */
  | "engine-failed"
  /** `stop` was called, or the user's data was deleted. */
  | "stopped";

/** What a watch knows at one moment. A change makes a new object. */
export interface State {
  readonly status: Status;
  readonly reason: Reason;
  /** From 0 to 1: how much the profile holds of what a first verdict needs. */
  readonly progress: number;
  /** The same for typing alone. Until it reaches 1, typing is not scored. */
  readonly keysProgress: number;
  /** The same for the mouse alone. */
  readonly mouseProgress: number;
  /** Accumulated evidence against the owner, from 0. Passing `limit` is the alarm. */
  readonly suspicion: number;
  /** The suspicion at which the alarm goes. */
  readonly limit: number;
  /** How many key presses the engine has counted. */
  readonly presses: number;
  /** How many mouse strokes the engine has counted. */
  readonly strokes: number;
  /** How many presses, strokes and clicks no hand made. */
  readonly automated: number;
  /** True for 30 seconds after an authentication that answered an alarm: ask "was that you?", and call `answer`. */
  readonly canAnswer: boolean;
}

/** A file's address, or its content. */
export type Asset = string | URL | Uint8Array<ArrayBuffer>;

/** Where to find the files that load on demand. By default they are beside the script. */
export interface Assets {
  /** The engine for the `default` method: `stillyou.wasm`. */
  wasm?: Asset;
  /** The engine for the other methods, diagnostics, and population models of 0.1.0: `stillyou-full.wasm`. */
  fullWasm?: Asset;
  /** The population model: `population.bin`. */
  population?: Asset;
  /** The language pack: `language.bin`. */
  language?: Asset;
}

/** What `start` takes. */
export interface Options {
  /** Where the backend's `handle` is mounted. The default is `/stillyou`. */
  endpoint?: string | URL;
  /** The default is `default`, which is the most accurate. */
  method?: Method;
  /** With `false` the page posts decisions only, and never changes the profile. */
  learning?: boolean;
  /** How often the owner may be taken for an intruder, in an hour of steady input. */
  falseAlarmsPerHour?: number;
  /** Names what the person agreed to, such as `"privacy-notice-v3"`. The backend keeps it as a record. */
  consent?: string;
  /** Replaces `fetch` for the backend and for `watch.fetch`, for instance to add a bearer token. */
  fetch?: (input: RequestInfo | URL, init?: RequestInit) => Promise<Response>;
  /** Other addresses for the files that load on demand. */
  assets?: Assets;
}

/** What `guard` takes. */
export interface GuardOptions {
  /**
   * Authenticates the person without leaving the page, for instance with a passkey. Resolve with `false` if they
   * cancelled. By default the backend's `stepUpUrl` opens in a popup, and the form is sent once that has succeeded.
   */
  stepUp?: () => unknown;
  /** The `recognizedWithin` of the route's `requireOwner`, in milliseconds. */
  recognizedWithin?: number;
  /** Receives the reason why the form was not sent. Its fields are unchanged. The default is `reportError`. */
  onError?: (error: unknown) => void;
}

/** How often an app's own sensor is wrong. */
export interface SensorOptions {
  /** Its name in diagnostics. */
  name: string;
  /** The share of its votes on intruders that say "owner", between 0 and 1. */
  far: number;
  /** The share of its votes on the owner that say "intruder", between 0 and 1. */
  frr: number;
}

/** An app's own sensor. */
export interface Sensor {
  /** Gives one piece of evidence, weighed by the sensor's error rates. */
  vote(verdict: "owner" | "intruder"): void;
}

/** A running watch on the keyboard and the mouse. Its methods need no `this`. */
export interface Watch {
  /** Short for `state.status`. */
  readonly status: Status;
  /** The latest state. */
  readonly state: State;
  /** Calls the listener now and after each change. Returns the function that unsubscribes it. */
  subscribe(listener: (state: State) => void): () => void;
  /**
   * A single-use signed decision, for a sensitive request. It is empty where this page cannot sign one,
   * which the guards treat as no proof.
   */
  proof(): Promise<string>;
  /** `fetch`, with a proof in the `StillYou-Proof` header. */
  fetch(input: RequestInfo | URL, init?: RequestInit): Promise<Response>;
  /**
   * Sends a proof with each submission of the form, in a `stillyou-proof` field, and first steps up where the
   * backend would refuse it. Returns the function that removes the guard.
   */
  guard(form: HTMLFormElement, options?: GuardOptions): () => void;
  /** Also watches a same-origin iframe's document. Returns the function that detaches it. */
  attach(document: Document): () => void;
  /** Adds a sensor of the app's own. */
  addSensor(options: SensorOptions): Sensor;
  /**
   * Asks the backend now who is signed in. The watch finds out by itself; calling this after an authentication
   * that did not leave the page only spares the wait.
   */
  refresh(): Promise<void>;
  /**
   * Sends the user's answer to "was that you?", while `state.canAnswer`. Preselect no answer. Yes lets the typing
   * that raised the alarm be confirmed as theirs without waiting 12 hours. No re-arms the alarm at once.
   */
  answer(wasMe: boolean): Promise<void>;
  /** Everything that the backend holds on this person. Needs a fresh authentication. */
  exportData(): Promise<unknown>;
  /** Deletes this person's data in the backend and the browser, and stops every tab. Needs a fresh authentication. */
  deleteData(): Promise<void>;
  /** Ends this watch. The listeners go when every watch that `start` returned has ended. */
  stop(): void;
}

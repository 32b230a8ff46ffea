/** A clock that moves only when told to. Pass it as the option `clock`. */
export interface TestClock {
  /** Milliseconds since 1970. */
  now(): number;
  /** The same moment as a Date, for `authenticatedAt`. */
  date(): Date;
  /** Moves on by this many milliseconds. */
  advance(ms: number): void;
}

/** Makes a clock that stands at `start`, by default the present. */
export function testClock(start: Date = new Date()): TestClock {
  let now = start.getTime();
  return {
    now: () => now,
    date: () => new Date(now),
    advance(ms) {
      now += ms;
    },
  };
}

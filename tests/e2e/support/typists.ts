import { test } from "@playwright/test";
import { runCommand } from "../../support/command.ts";
import { listTracesByPerson, readTrace, scaleIntervals, type TraceEvent } from "../../support/traces.ts";

const WRITERS = listTracesByPerson("klicke/test");

/** Who types in these tests, for their titles. */
export const TYPISTS = WRITERS.length ? "KLiCKe test writers" : "generated typists, without STILLYOU_DATA";

function loadTypist(number: number): TraceEvent[] {
  const essay = WRITERS[number]?.[0];
  if (essay) return readTrace(essay);
  const path = test.info().outputPath(`typist-${number}.csv`);
  runCommand("simulate", "--seed", String(number), "--out", path);
  return readTrace(path);
}

/** Two people's traces. The pairs are fixed: the data set's people two by two, in its own order. */
export function getTypistPair(index: number): { owner: TraceEvent[]; intruder: TraceEvent[] } {
  return { owner: loadTypist(2 * index), intruder: loadTypist(2 * index + 1) };
}

/** The first pair who begin without long pauses for thought, as a visitor with a prompt in front of them does. */
export const getFluentPair = () => getTypistPair(7);

/**
 * An intruder who differs clearly from the fluent owner. A new browser raises the alarm later against a profile of
 * one day, and the tests of tabs and locks must not depend on that margin.
 */
export function getDistinctIntruder(): TraceEvent[] {
  // Generated typists differ less than real ones, so a generated intruder also types at twice the speed.
  return WRITERS.length ? loadTypist(67) : scaleIntervals(loadTypist(67), 0.5);
}

/** A value of `Math.random` with which the demo simulates a stranger who differs clearly from the fluent owner. */
export const STRANGER_RANDOM_VALUE = WRITERS.length ? 0.5 : 0.575;

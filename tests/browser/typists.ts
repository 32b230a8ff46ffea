import { readFileSync } from "node:fs";
import { initSync, Sandbox } from "../../js/src/wasm/stillyou-full.js";
import { scaleIntervals, slicePresses, type TraceEvent } from "../support/traces.ts";

/** Ordinary English. */
export const TEXT =
  "The ferry was late again this morning, so we walked along the harbour and talked about what to do with " +
  "the garden. My brother thinks that we should plant apple trees, but there is not much light by the wall. " +
  "After lunch I wrote to the people next door and asked whether they would mind if we moved the fence. ";

initSync({ module: readFileSync("js/src/wasm/stillyou-full.wasm") });
const population = readFileSync("models/population.bin");
const sandbox = new Sandbox({ population, method: "default", alsoLearn: [], learning: false });

const simulateTyping = (seed: number, text = TEXT.repeat(8)): TraceEvent[] => sandbox.simulate(text, seed, 0);

/** The total time that keys were down, which is the sum of the releases' times less that of the presses'. */
const getTotalHoldMs = (events: TraceEvent[]) =>
  events.reduce((sum, { event, timeMs }) => sum + (event === "keyup" ? timeMs : -timeMs), 0);

/** These tests are about the page and not about accuracy, so they take the two of 14 people who differ most. */
const seeds = Array.from({ length: 14 }, (_, seed) => seed).sort(
  (a, b) => getTotalHoldMs(simulateTyping(a)) - getTotalHoldMs(simulateTyping(b)),
);

/** The owner's typing of `text`. */
export const simulateOwnerTyping = (text?: string) => simulateTyping(seeds[0] ?? 0, text);

const ownerEvents = simulateOwnerTyping();
// Simulated people differ less than real ones, so the stranger also types much faster.
const strangerEvents = scaleIntervals(simulateTyping(seeds.at(-1) ?? 0), 0.6);

const ENROLLMENT_PRESS_COUNT = 1000;

/** What the simulated owner typed to make the profile. */
export const enrollment = slicePresses(ownerEvents, 0, ENROLLMENT_PRESS_COUNT);

/** Further presses by the owner. */
export const getOwnerPresses = (count: number, from = 0) =>
  slicePresses(ownerEvents, ENROLLMENT_PRESS_COUNT + from, ENROLLMENT_PRESS_COUNT + from + count);

/** Presses by somebody else. */
export const getStrangerPresses = (count: number, from = 0) =>
  slicePresses(strangerEvents, from, from + count);

// `stillyou replay` stands in for the page in every evaluation, so the two must agree.
import { decodeJwt } from "jose";
import { runCommand } from "../support/command.ts";
import { replay } from "../support/replay.ts";
import { slicePresses, type TraceEvent, writeTrace } from "../support/traces.ts";
import { expect, openPage, test, waitForSave } from "./fixture.ts";
import { enrollment, getOwnerPresses, getStrangerPresses } from "./typists.ts";

type Step = "authenticate" | "navigate" | "proof" | TraceEvent[];

const GAP_MS = 500;

/** Each proof is far from a threshold, since a real page load takes longer than the trace says. */
const STEPS: Step[] = [
  ["authenticate", slicePresses(enrollment, 0, 60), "proof", "navigate"],
  [slicePresses(enrollment, 60, 150), "proof", "navigate"],
  [slicePresses(enrollment, 150), "navigate"],
  [getOwnerPresses(300), "proof", "navigate", "proof"],
  [getStrangerPresses(400), "proof", "navigate", getOwnerPresses(100, 300), "proof"],
  ["authenticate", "proof", getOwnerPresses(300, 400), "proof", "navigate"],
  [getStrangerPresses(400, 400), "proof"],
].flat() as Step[];

function createTrace(steps: Step[]): TraceEvent[] {
  let timeMs = 0;
  return steps.flatMap((step) => {
    timeMs += GAP_MS;
    if (typeof step === "string") return { timeMs, event: step as TraceEvent["event"] };
    const offsetMs = timeMs - (step[0]?.timeMs ?? 0);
    timeMs = offsetMs + (step.at(-1)?.timeMs ?? 0);
    return step.map((event) => ({ ...event, timeMs: event.timeMs + offsetMs }));
  });
}

test("a trace of several pages has the same proofs and alarms in Chromium as in replay", async ({
  page,
  app,
}, testInfo) => {
  const path = testInfo.outputPath("trace.csv");
  writeTrace(path, createTrace(STEPS));
  const lines = runCommand("replay", path)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const expected = lines.map(({ event, verdict }) => verdict ?? event);
  expect(new Set(expected)).toEqual(new Set(["learning", "owner", "unknown", "intruder", "alarm"]));

  const actual: unknown[] = [];
  await openPage(page, app);
  for (const step of STEPS) {
    if (step === "navigate") {
      await waitForSave(page);
      await openPage(page, app);
    } else if (step === "proof") {
      actual.push(decodeJwt(await page.evaluate(() => watch.proof())).verdict);
    } else {
      const wasLatched = await app.isLatched();
      if (step === "authenticate") app.authenticate();
      else await replay(page, step, { gapMs: GAP_MS });
      await page.evaluate(() => watch.refresh());
      if (!wasLatched && (await app.isLatched())) actual.push("alarm");
    }
  }
  expect(actual).toEqual(expected);
});

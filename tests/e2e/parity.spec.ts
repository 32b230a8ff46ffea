import { writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { runCommand } from "../support/command.ts";
import { slicePresses, type TraceEvent, writeTrace } from "../support/traces.ts";
import { ENROLLMENT_PRESSES, test } from "./support/enrolled.ts";
import { getDistinctIntruder, getFluentPair, TYPISTS } from "./support/typists.ts";

/** A change of verdict, and how many key events had come by then. */
type Change = { verdict: string; events: number };

/** One person's events, and then another's two seconds later. */
function concatenateTraces(first: TraceEvent[], second: TraceEvent[]): TraceEvent[] {
  const shiftMs = (first.at(-1)?.timeMs ?? 0) + 2000 - (second[0]?.timeMs ?? 0);
  return [...first, ...second.map((event) => ({ ...event, timeMs: event.timeMs + shiftMs }))];
}

/** The command reports only a time, so events with equal times count together. */
const countEventsUntil = (trace: TraceEvent[], endMs: number) =>
  trace.filter(({ timeMs }) => timeMs <= endMs).length;

/** What `stillyou monitor` says, up to its first alarm: there the command starts afresh, and a session locks. */
function getCommandChanges(profilePath: string, tracePath: string, trace: TraceEvent[]): Change[] {
  const lines = runCommand("monitor", "--new-day", "--profile", profilePath, tracePath).trim().split("\n");
  const changes = lines
    .map((line): { time_ms: number; verdict: string } => JSON.parse(line))
    .filter(({ verdict }, index, all) => verdict !== (all[index - 1]?.verdict ?? "unknown"))
    .map(({ time_ms, verdict }) => ({
      verdict,
      events: countEventsUntil(trace, time_ms),
    }));
  return changes.slice(0, changes.findIndex(({ verdict }) => verdict === "intruder") + 1);
}

test(`the browser and the command give the same verdicts (${TYPISTS})`, async ({
  visitor,
  site,
}, testInfo) => {
  const { owner } = getFluentPair();
  const [profilePath, tracePath] = [testInfo.outputPath("owner.profile"), testInfo.outputPath("trace.csv")];
  writeFileSync(
    profilePath,
    String(site.getAccepted("/stillyou/bind").at(-1)?.responseBody.profile),
    "base64url",
  );
  const trace = concatenateTraces(
    slicePresses(owner, ENROLLMENT_PRESSES, ENROLLMENT_PRESSES + 400),
    slicePresses(getDistinctIntruder(), 0, 300),
  );
  writeTrace(tracePath, trace);

  const shown = await visitor.status.evaluateHandle((status) => {
    const changes: Change[] = [];
    // The engine listened first, so a change shows before the event that brought it is counted here.
    let events = 1;
    for (const type of ["keydown", "keyup"]) addEventListener(type, () => events++, true);
    const observer = new MutationObserver(() => changes.push({ verdict: status.textContent, events }));
    observer.observe(status, { subtree: true, characterData: true, childList: true });
    return changes;
  });
  // The command has no authentication, so the trace begins after a gap that ends the sign-in's period.
  await visitor.type([]);
  await visitor.type(trace, { gapMs: 60_000 });
  await expect(visitor.status).toHaveText("intruder");

  const expected = getCommandChanges(profilePath, tracePath, trace);
  expect(expected.map(({ verdict }) => verdict)).toContain("owner");
  const actual = (await shown.jsonValue()).map(({ verdict, events }) => ({
    verdict,
    events: countEventsUntil(trace, trace[events - 1]?.timeMs ?? Number.POSITIVE_INFINITY),
  }));
  expect(actual).toEqual(expected);
});

// What the engine in the page makes of input that has caused bugs in other libraries.
import type { Page } from "@playwright/test";
import { replay } from "../support/replay.ts";
import type { TraceEvent } from "../support/traces.ts";
import { expect, expectState, getState, getStatuses, openPage, sendTransfer, test } from "./fixture.ts";
import { enrollment, getOwnerPresses } from "./typists.ts";

async function expectOwnerThroughout(page: Page) {
  expect(await getStatuses(page)).toContain("owner");
  expect(await getStatuses(page)).not.toContain("intruder");
}

/** The events, with others put after each tenth release of the space bar. */
function interleaveEvents(
  events: TraceEvent[],
  others: [TraceEvent["event"], string, string][],
): TraceEvent[] {
  let spaces = 0;
  return events.flatMap((one) =>
    one.event === "keyup" && one.code === "Space" && spaces++ % 10 === 0
      ? [one, ...others.map(([event, code, key]) => ({ timeMs: one.timeMs, event, code, key }))]
      : one,
  );
}

test("a key that macOS never releases under Meta leaves the next press as usual", async ({
  page,
  enrolled,
}) => {
  await openPage(page, enrolled);
  const shortcut: Parameters<typeof interleaveEvents>[1] = [
    ["keydown", "MetaLeft", "Meta"],
    ["keydown", "KeyA", ""],
    ["keyup", "MetaLeft", "Meta"],
  ];
  await replay(page, interleaveEvents(getOwnerPresses(300), shortcut));
  // A later event releases the presses that are still buffered.
  await replay(page, [{ timeMs: 0, event: "keydown", code: "ShiftLeft", key: "Shift" }], { gapMs: 2000 });
  await expectOwnerThroughout(page);
  expect((await getState(page)).presses).toBeGreaterThanOrEqual(295);
});

test("keydowns that repeat without saying so are one press", async ({ page, enrolled }) => {
  await openPage(page, enrolled);
  const held = Array.from({ length: 30 }, (_, index) => ({ timeMs: index * 30, code: "KeyA", key: "a" }));
  await replay(page, [
    ...held.map((key): TraceEvent => ({ ...key, event: "keydown" })),
    { timeMs: 900, event: "keyup", code: "KeyA" },
  ]);
  await expectState(page, { presses: 1 });
});

test("dead keys and releases without a press do no harm", async ({ page, enrolled }) => {
  await openPage(page, enrolled);
  await replay(
    page,
    interleaveEvents(getOwnerPresses(300), [
      ["keyup", "KeyZ", "z"],
      ["keydown", "Backquote", "Dead"],
    ]),
  );
  await expectOwnerThroughout(page);
});

test("a barcode scanner neither raises an alarm nor earns owner", async ({ page, enrolled }) => {
  await openPage(page, enrolled);
  const scans = getOwnerPresses(400)
    .filter(({ event }) => event === "keydown")
    .flatMap((down, index): TraceEvent[] => {
      const timeMs = 8 * index + 2000 * Math.floor(index / 20);
      return [
        { ...down, timeMs },
        { ...down, event: "keyup", timeMs: timeMs + 4 },
      ];
    });
  await replay(page, scans);
  await expectState(page, { reason: "automated-input", presses: 0 });
  expect(await getStatuses(page)).toEqual(["unknown"]);
});

test("an input method gives no timing", async ({ page, enrolled }) => {
  await openPage(page, enrolled);
  await page.focus("textarea");
  const devtools = await page.context().newCDPSession(page);
  for (const windowsVirtualKeyCode of [229, 65, 229]) {
    await devtools.send("Input.dispatchKeyEvent", {
      type: "rawKeyDown",
      code: "KeyA",
      windowsVirtualKeyCode,
    });
    await devtools.send("Input.imeSetComposition", { text: "あ", selectionStart: 1, selectionEnd: 1 });
    await devtools.send("Input.dispatchKeyEvent", { type: "keyUp", code: "KeyA", key: "a" });
  }
  await expectState(page, { status: "unknown", reason: "unsupported-input", presses: 0 });
});

/** The same keys, on a layout that types Cyrillic. */
function convertToCyrillic(events: TraceEvent[]): TraceEvent[] {
  const shift = (letter: string) => String.fromCharCode(letter.charCodeAt(0) + 975);
  return events.map((event) => ({ ...event, key: event.key?.replace(/^[a-z]$/, shift) }));
}

test("timing goes by the physical key, whatever the layout", async ({ page, enrolled }) => {
  await openPage(page, enrolled);
  await replay(page, convertToCyrillic(getOwnerPresses(300)));
  await expectOwnerThroughout(page);
});

test("stylometry abstains from text that is not English", async ({ page, app }) => {
  await openPage(page, app, { method: "fridman", alsoLearn: [] });
  await replay(page, enrollment);
  const votes = (events: TraceEvent[]) =>
    page.evaluate(async (events) => {
      const { createSandbox } = await import("stillyou/diagnostics");
      const sandbox = await createSandbox({ profile: watch.profile(), method: "fridman" });
      sandbox.push(events);
      return sandbox.evidence().some(({ sensor, value }) => sensor === "stylometry" && value !== undefined);
    }, events);
  expect([await votes(getOwnerPresses(500)), await votes(convertToCyrillic(getOwnerPresses(500)))]).toEqual([
    true,
    false,
  ]);
});

for (const stepMs of [1000 / 60, 100]) {
  test(`a clock coarsened to ${Math.round(stepMs)} ms raises no alarm`, async ({ page, enrolled }) => {
    await openPage(page, enrolled);
    await replay(
      page,
      getOwnerPresses(500).map((event) => ({ ...event, timeMs: Math.floor(event.timeMs / stepMs) * stepMs })),
    );
    expect(await getStatuses(page)).not.toContain("intruder");
  });
}

test("owner has expired when the machine wakes, before any timer has run", async ({ page, enrolled }) => {
  await openPage(page, enrolled);
  await replay(page, getOwnerPresses(200));
  await expectState(page, { status: "owner" });
  const onWaking = await page.evaluate(() => {
    const now = Date.now;
    Date.now = () => now() + 3_600_000;
    return watch.state;
  });
  expect(onWaking).toMatchObject({ status: "unknown", reason: "idle" });
  expect(await sendTransfer(page)).toBe(401);
});

// Touch input never raises an alarm, earns `owner` or is learned.
import { devices, type Page } from "@playwright/test";
import { replay } from "../support/replay.ts";
import type { TraceEvent } from "../support/traces.ts";
import { expect, expectState, getStatuses, openPage, sendTransfer, test } from "./fixture.ts";
import { getOwnerPresses, getStrangerPresses } from "./typists.ts";

/** The presses as iOS reports them: with real codes, and each release 3 ms after its press. */
const convertToSoftKeyboard = (events: TraceEvent[]): TraceEvent[] =>
  events
    .filter(({ event }) => event === "keydown")
    .flatMap((down) => [down, { ...down, event: "keyup", timeMs: down.timeMs + 3 }]);

async function expectNothingScored(page: Page) {
  await expectState(page, { reason: "unsupported-input", presses: 0, strokes: 0 });
  expect(await getStatuses(page)).toEqual(["unknown"]);
  expect(await sendTransfer(page)).toBe(401);
}

test.describe("a phone", () => {
  const { defaultBrowserType: _, ...phone } = devices["Pixel 7"];
  test.use(phone);

  test("no key is scored, whatever its code and hold", async ({ page, enrolled }) => {
    await openPage(page, enrolled);
    const withoutCodes = getStrangerPresses(100).map((event) => ({
      ...event,
      code: "",
      key: "Unidentified",
    }));
    for (const events of [
      withoutCodes,
      convertToSoftKeyboard(getStrangerPresses(100)),
      getOwnerPresses(200),
    ]) {
      await replay(page, events);
    }
    await expectNothingScored(page);
  });

  test("a finger and a pen are not scored", async ({ page, enrolled }) => {
    await openPage(page, enrolled);
    await page.touchscreen.tap(300, 300);
    const devtools = await page.context().newCDPSession(page);
    const pen = { type: "mouseMoved", pointerType: "pen" } as const;
    await Promise.all(
      [...Array(99).keys()].map((x) => devtools.send("Input.dispatchMouseEvent", { ...pen, x: x * 3, y: x })),
    );
    await expectNothingScored(page);
  });

  test("nothing is learned", async ({ page, app }) => {
    await openPage(page, app);
    await replay(page, convertToSoftKeyboard(getOwnerPresses(400)));
    await expectState(page, { reason: "unsupported-input", progress: 0, presses: 0 });
  });
});

test("a laptop with a touch screen scores its keyboard and not its soft keyboard", async ({
  page,
  enrolled,
}) => {
  // Touch emulation would also make the primary pointer coarse.
  await page.addInitScript(() => Object.defineProperty(navigator, "maxTouchPoints", { value: 10 }));
  await openPage(page, enrolled);
  await replay(page, convertToSoftKeyboard(getStrangerPresses(200)));
  await expectNothingScored(page);
  await replay(page, getOwnerPresses(300));
  await expectState(page, { status: "owner" });
});

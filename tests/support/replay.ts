import type { CDPSession, Page } from "@playwright/test";
import type { TraceEvent } from "./traces.ts";

/** Waiting for each event would take a frame apiece. */
const MAX_IN_FLIGHT = 200;

const BUTTONS = { Left: ["left", 1], Right: ["right", 2], Middle: ["middle", 4] } as const;

/** When each page's last replayed event claimed to happen, by the wall clock. */
const endTimesMs = new WeakMap<Page, number>();

/**
 * Plays events into whatever has the focus, as trusted input, far faster than they were recorded.
 *
 * Each carries a timestamp in the future, which becomes its `timeStamp`. A further replay into the same document
 * goes on `gapMs` after this one. Clicks without coordinates are left out, and Tab does not move the focus.
 *
 * @returns when the first event claims to have happened, by the wall clock
 */
export async function replay(
  page: Page,
  events: readonly TraceEvent[],
  { gapMs = 500, inFlight = MAX_IN_FLIGHT } = {},
): Promise<number> {
  if (!endTimesMs.has(page)) page.on("domcontentloaded", () => endTimesMs.set(page, 0));
  const originMs = Math.max(Date.now(), (endTimesMs.get(page) ?? 0) + gapMs) - (events[0]?.timeMs ?? 0);
  endTimesMs.set(page, originMs + (events.at(-1)?.timeMs ?? 0));

  const devtools = await page.context().newCDPSession(page);
  const mouse = { x: 0, y: 0, buttons: 0 };
  let pending: unknown[] = [];
  let wasKey = false;
  for (const event of events) {
    // Keys and the mouse take different routes through the browser, and would overtake each other.
    const isKey = event.event.startsWith("key");
    if (isKey !== wasKey || pending.length >= inFlight) {
      await Promise.all(pending);
      pending = [];
    }
    wasKey = isKey;
    const timestamp = (originMs + event.timeMs) / 1000;
    pending.push(isKey ? sendKey(devtools, event, timestamp) : sendMouse(devtools, event, timestamp, mouse));
  }
  await Promise.all(pending);
  await devtools.detach();
  return originMs + (events[0]?.timeMs ?? 0);
}

function sendKey(devtools: CDPSession, { event, code, key = "" }: TraceEvent, timestamp: number) {
  const text = event === "keydown" && key.length === 1 ? key : undefined;
  return devtools.send("Input.dispatchKeyEvent", {
    type: event === "keyup" ? "keyUp" : text ? "keyDown" : "rawKeyDown",
    code,
    key: key === "Tab" ? "" : key,
    text,
    windowsVirtualKeyCode: code === "Backspace" ? 8 : undefined,
    timestamp,
  });
}

function sendMouse(
  devtools: CDPSession,
  { event, code, x, y }: TraceEvent,
  timestamp: number,
  mouse: { x: number; y: number; buttons: number },
) {
  const send = (type: "mouseMoved" | "mousePressed" | "mouseReleased" | "mouseWheel", more = {}) =>
    devtools.send("Input.dispatchMouseEvent", { type, timestamp, ...mouse, ...more });
  if (event === "wheel") return send("mouseWheel", { deltaX: 0, deltaY: code === "Up" ? -1 : 1 });
  if (x === undefined || y === undefined) return undefined;
  Object.assign(mouse, { x, y });
  if (event === "mousemove") return send("mouseMoved");
  if (code !== "Left" && code !== "Right" && code !== "Middle") return undefined;
  const [button, bit] = BUTTONS[code];
  mouse.buttons = event === "mousedown" ? mouse.buttons | bit : mouse.buttons & ~bit;
  return send(event === "mousedown" ? "mousePressed" : "mouseReleased", { button, clickCount: 1 });
}

// What trusted input becomes on its way to the engine.
import { replay } from "../support/replay.ts";
import type { TraceEvent } from "../support/traces.ts";
import { expect, test } from "./fixture.ts";
import { PRESS, startListening, takeEvents, takeKeyEvents } from "./listening.ts";

const getHoldMs = ([down, up]: TraceEvent[]) => (up?.timeMs ?? 0) - (down?.timeMs ?? 0);

test("a hold is unchanged when the main thread stalls, and seen when propagation stops", async ({
  page,
  app,
}) => {
  await startListening(page, app);
  await page.evaluate(() => {
    const stall = (event: Event) => {
      event.stopImmediatePropagation();
      for (const until = performance.now() + 300; performance.now() < until; );
    };
    document.addEventListener("keydown", stall, true);
    document.addEventListener("keyup", (event) => event.stopPropagation(), true);
  });
  await replay(page, PRESS);
  expect(getHoldMs(await takeKeyEvents(page))).toBeCloseTo(80, 0);
});

test("events that autofill or a script dispatches are ignored", async ({ page, app }) => {
  await startListening(page, app);
  await page.locator("textarea").evaluate((field) => {
    field.dispatchEvent(new Event("keydown", { bubbles: true }));
    field.dispatchEvent(new KeyboardEvent("keydown", { bubbles: true, code: "KeyA", key: "a" }));
    field.dispatchEvent(new PointerEvent("pointermove", { bubbles: true, pointerType: "mouse" }));
  });
  expect(await takeEvents(page)).toEqual([]);
});

test("nothing typed into a secret field gets through, not even its time", async ({ page, app }) => {
  const shadow = (mode: string, html: string) =>
    `<p><template shadowrootmode="${mode}">${html}</template></p>`;
  const fields = [
    '<input type="password">',
    '<label>Password <input type="text"></label>',
    '<input type="password" class="show">',
    shadow("open", '<input type="password">'),
    shadow("open", '<input type="password" class="show">'),
    shadow("closed", "<input>"),
    '<input autocomplete="cc-number">',
    '<input autocomplete="one-time-code">',
    "<div data-stillyou-ignore><p><input></div>",
  ];
  await startListening(page, app, `${fields.join("")}<input id="after">`);
  await replay(page, PRESS);
  const last = (await takeEvents(page)).at(-1);
  await page.locator(".show").evaluateAll((all) => all.map((field) => field.setAttribute("type", "text")));

  await page.locator("main input").first().focus();
  for (const _ of fields) {
    await replay(page, PRESS);
    await page.keyboard.press("Tab");
  }
  expect(await takeEvents(page)).toEqual([{ event: "blur", timeMs: last?.timeMs }]);
  await expect(page.locator("#after")).toBeFocused();
  await replay(page, PRESS);
  expect(await takeKeyEvents(page)).toHaveLength(2);
});

test("an editor in a same-origin iframe is read once attached, on the page's clock", async ({
  page,
  app,
}) => {
  await startListening(page, app);
  await replay(page, PRESS);
  const [before] = await takeKeyEvents(page);
  await page
    .locator("main")
    .evaluate((main) => main.setHTMLUnsafe('<iframe srcdoc="<body contenteditable>x">'));
  await page.frameLocator("iframe").locator("body[contenteditable]").focus();
  await replay(page, PRESS);
  expect(await takeKeyEvents(page)).toEqual([]);

  await page.locator("iframe").evaluate(({ contentDocument }: HTMLIFrameElement) => {
    for (const _ of ["once", "twice"]) listening.attach(contentDocument as Document);
  });
  const sentMs = await replay(page, PRESS);
  const inside = await takeKeyEvents(page);
  expect(inside).toHaveLength(2);
  const originMs = await page.evaluate(() => performance.timeOrigin);
  expect(Math.abs((inside[0]?.timeMs ?? 0) + originMs - sentMs)).toBeLessThan(25);
  expect(inside[0]?.timeMs).toBeGreaterThan(before?.timeMs ?? Number.NaN);

  await page.locator("main").evaluate((main) => main.toggleAttribute("data-stillyou-ignore"));
  await replay(page, PRESS);
  expect(await takeKeyEvents(page)).toEqual([]);
});

test("once stopped, listening cannot be taken up again by attaching", async ({ page, app }) => {
  await startListening(page, app);
  await page.evaluate(() => listening.stop());
  await expect(page.evaluate(() => void listening.attach(document))).rejects.toThrow("stopped");
  await replay(page, PRESS);
  expect(await takeKeyEvents(page)).toEqual([]);
});

test("a window that loses the focus with a key down interrupts that press", async ({ page, app }) => {
  await startListening(page, app, '<iframe srcdoc="<input>"></iframe>');
  await page.keyboard.down("a");
  await page.frameLocator("iframe").locator("input").focus();
  await page.keyboard.up("a");
  await page.focus("textarea");
  await page.keyboard.press("a");
  expect((await takeEvents(page)).map(({ event }) => event)).toEqual(["keydown", "blur", "keydown", "keyup"]);
});

test("every report of a 1,000 Hz mouse arrives once, with its own time", async ({ page, app }) => {
  await startListening(page, app);
  await page.evaluate(() => addEventListener("pointermove", () => document.body.append(".")));
  await replay(
    page,
    Array.from({ length: 300 }, (_, x) => ({ timeMs: x, event: "mousemove", x: x + 9, y: 400 })),
  );
  const moves = await takeEvents(page);
  const [first] = moves;
  expect(moves.map(({ x = 0 }) => x - (first?.x ?? 0))).toEqual([...Array(300).keys()]);
  expect(moves.map(({ timeMs }) => Math.round(timeMs - (first?.timeMs ?? 0)))).toEqual([
    ...Array(300).keys(),
  ]);
  expect(await page.evaluate(() => document.body.textContent?.split(".").length)).toBeLessThan(300);
});

test("clicks, chords and the wheel arrive as they were made", async ({ page, app }) => {
  await startListening(page, app);
  const made = ["mousedown Left", "mousedown Middle", "mouseup Left", "mouseup Middle", "wheel"];
  const events = made
    .map((name) => name.split(" "))
    .map(([event, code], timeMs) => ({ timeMs, event, code, x: 300, y: 300 }));
  await replay(page, events as TraceEvent[]);
  await expect
    .poll(() => page.evaluate(() => receivedEvents.map(({ event, code = "" }) => `${event} ${code}`.trim())))
    .toEqual(made);
});

import type { Page } from "@playwright/test";
import { replay } from "../../tests/support/replay.ts";
import { pointing, typing } from "../input.ts";
import { atMost, figure, median, type Row } from "../table.ts";
import { type Session, startWatch } from "./session.ts";

const ROUNDS = 5;
const TARGET_MS = 8;

/** An entry of Chromium's trace. `tdur` is its thread's CPU time, in microseconds, throttling included. */
interface Slice {
  name: string;
  pid: number;
  tid: number;
  tdur?: number;
}

/** The longest task on the main thread, from before the import until a profile has been uploaded. */
export async function measureLongestTask(session: Session): Promise<Row[]> {
  const rounds: { startUp: number; inUse: number; control: number }[] = [];
  while (rounds.length < ROUNDS) {
    const events = [pointing(10, 200 + 10 * rounds.length), typing(700, 2 + rounds.length)];
    const replayEvents = async (page: Page) => {
      for (const batch of events) await replay(page, batch, { inFlight: 1 });
    };
    const page = await openThrottledPage(session);
    const startUp = await traceLongestTask(session, page, startWatch);
    const inUse = await traceLongestTask(session, page, async () => {
      const uploaded = page.waitForResponse((response) => response.url().endsWith("/profile"), {
        timeout: 180_000,
      });
      await replayEvents(page);
      await uploaded;
    });
    await page.close();
    const controlPage = await openThrottledPage(session);
    rounds.push({ startUp, inUse, control: await traceLongestTask(session, controlPage, replayEvents) });
    await controlPage.close();
  }
  const getMedian = (part: keyof (typeof rounds)[number]) => median(rounds.map((round) => round[part]));
  const [startUp, inUse] = [getMedian("startUp"), getMedian("inUse")];
  const detail = `start-up ${figure(startUp)}, scoring and upload ${figure(inUse)}`;
  return [
    atMost("The longest task, at 4 times CPU throttling", Math.max(startUp, inUse), TARGET_MS, "ms", detail),
    { measure: "The same input on a page with no watch", result: `${figure(getMedian("control"))} ms` },
  ];
}

async function openThrottledPage(session: Session): Promise<Page> {
  const page = await session.open();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Network.clearBrowserCache");
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  return page;
}

async function traceLongestTask({ browser }: Session, page: Page, work: (page: Page) => Promise<void>) {
  await browser.startTracing(page, {
    categories: ["devtools.timeline", "disabled-by-default-devtools.timeline"],
  });
  await work(page);
  return findLongestTaskMs(JSON.parse(`${await browser.stopTracing()}`).traceEvents);
}

function findLongestTaskMs(slices: Slice[]): number {
  const main = slices.find(({ name }) => name === "EventDispatch" || name === "v8.evaluateModule");
  const tasks = slices.filter(
    ({ name, pid, tid }) => name === "RunTask" && pid === main?.pid && tid === main.tid,
  );
  if (tasks.length === 0) throw new Error("The trace holds no task of the page's main thread.");
  return tasks.reduce((longest, { tdur = 0 }) => Math.max(longest, tdur), 0) / 1000;
}

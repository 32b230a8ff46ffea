import { expect } from "@playwright/test";
import { Builder, By, Key, until, type WebDriver } from "selenium-webdriver";
import { Options, ServiceBuilder } from "selenium-webdriver/firefox.js";
import which from "which";
import { slicePresses, type TraceEvent } from "../support/traces.ts";
import { test as base } from "./support/fixtures.ts";
import { getFluentPair, TYPISTS } from "./support/typists.ts";
import { PASSWORD } from "./support/visitor.ts";

/** WebDriver cannot date its events, so the typing takes real time. Pauses for thought are cut to this. */
const MAX_PAUSE_MS = 250;
const BATCH_SIZE = 25;
const TIMEOUT_MS = 30_000;

/** Playwright drives only its own build of Firefox, so the system's goes through geckodriver. */
const test = base.extend<{ firefox: WebDriver }>({
  firefox: async ({ site }, use) => {
    const binary = which.sync("firefox-esr", { nothrow: true }) ?? which.sync("firefox");
    const options = new Options();
    options.setBinary(binary).addArguments("-headless", "--width=1280", "--height=900");
    const service = new ServiceBuilder(which.sync("geckodriver"));
    const firefox = await new Builder()
      .forBrowser("firefox")
      .setFirefoxOptions(options)
      .setFirefoxService(service)
      .build();
    await firefox.get(site.origin);
    await use(firefox);
    await firefox.quit();
  },
});

test.use({ freshForMs: 0 });
// A stall on a busy machine changes the typing itself.
test.describe.configure({ retries: 1 });

const findElement = (firefox: WebDriver, by: By) => firefox.wait(until.elementLocated(by), TIMEOUT_MS);
const clickButton = (firefox: WebDriver, name: string) =>
  findElement(firefox, By.xpath(`//button[normalize-space()="${name}"]`)).click();
const getStatus = (firefox: WebDriver) => findElement(firefox, By.css("[aria-label=Status] code")).getText();

/** Types letters, spaces and backspaces at their recorded pace, in batches, until `isDone` accepts the status. */
async function typeUntil(
  firefox: WebDriver,
  events: TraceEvent[],
  isDone: (status: string) => boolean,
): Promise<TraceEvent[]> {
  await firefox.executeScript("arguments[0].focus()", await findElement(firefox, By.css("textarea")));
  let from = 0;
  for (; !isDone(await getStatus(firefox)); from += BATCH_SIZE) {
    const batch = slicePresses(events, from, from + BATCH_SIZE).filter(({ code = "" }) =>
      /^(Key.|Space|Backspace)$/.test(code),
    );
    expect(from, `the status is still ${await getStatus(firefox)}`).toBeLessThan(600);
    const actions = firefox.actions({ async: true });
    batch.forEach(({ timeMs, event, code = "" }, index) => {
      const pauseMs = Math.min(Math.round(timeMs - (batch[index - 1]?.timeMs ?? timeMs)), MAX_PAUSE_MS);
      const value = { Backspace: Key.BACK_SPACE, Space: " " }[code] ?? code.slice(-1).toLowerCase();
      actions.pause(pauseMs, actions.keyboard())[event === "keydown" ? "keyDown" : "keyUp"](value);
    });
    await actions.perform();
  }
  return slicePresses(events, from);
}

test(`in Firefox an owner enrolls and a takeover is caught (${TYPISTS})`, async ({ firefox, site }) => {
  test.setTimeout(400_000);
  const { owner, intruder } = getFluentPair();
  await clickButton(firefox, "Enter as a guest");
  await clickButton(firefox, "I agree");
  await findElement(firefox, By.name("password")).sendKeys(PASSWORD, Key.ENTER);
  await expect.poll(() => getStatus(firefox)).toBe("learning");

  const rest = await typeUntil(firefox, owner, (status) => status !== "learning");
  await expect.poll(() => site.getAccepted("/stillyou/profile")).not.toEqual([]);
  await firefox.navigate().refresh();
  await expect.poll(() => getStatus(firefox)).toMatch(/^(unknown|owner)$/);
  await typeUntil(firefox, rest, (status) => status === "owner");
  await typeUntil(firefox, intruder, (status) => status === "intruder");

  await findElement(firefox, By.css('a[href="#pay"]')).click();
  await clickButton(firefox, "Send money");
  await findElement(firefox, By.xpath('//strong[starts-with(., "Refused")]'));
  const payment = site.received.findLast(({ url }) => url.pathname === "/api/transfer");
  expect(payment).toMatchObject({ status: 401, responseBody: { status: "intruder" } });
});

import { expect, type Locator, type Page } from "@playwright/test";
import type { Status } from "../../../js/src/types.ts";
import { replay } from "../../support/replay.ts";
import { slicePresses, type TraceEvent } from "../../support/traces.ts";
import type { Site } from "./site.ts";

const BATCH_SIZE = 20;

/** Every test guest's password. */
export const PASSWORD = "quartz-heron-0417";

/**
 * One tab on the demo. Its buttons are pressed without input events, so that the engine sees only what a test
 * replays.
 */
export class Visitor {
  readonly page: Page;
  readonly site: Site;
  /** The live panel's status, as the API names it. */
  readonly status: Locator;
  /** The outcome of the last payment. */
  readonly outcome: Locator;

  constructor(page: Page, site: Site) {
    this.page = page;
    this.site = site;
    this.status = page.getByRole("status", { name: "Status" }).locator("code");
    this.outcome = page.getByRole("status", { name: "Outcome" });
  }

  /** Presses the button of this name. */
  async clickButton(name: string): Promise<void> {
    await this.page
      .getByRole("button", { name, exact: true })
      .evaluate((button: HTMLElement) => button.click());
  }

  /** Loads the tour anew, and waits until the server has answered the page's key. */
  async load(): Promise<void> {
    await this.page.goto("about:blank");
    await this.#waitUntilBound(() => this.page.goto(this.site.origin));
  }

  /** Reloads, and waits likewise. */
  async reload(): Promise<void> {
    await this.#waitUntilBound(() => this.page.reload());
  }

  /** Goes to a step of the tour without a page load. */
  async openStep(step: "teach" | "inbox" | "takeover" | "pay" | "privacy"): Promise<void> {
    await this.page.evaluate((hash) => location.assign(hash), `#${step}`);
    await expect(this.page.locator(`[aria-current=step][href="#${step}"]`)).toBeVisible();
  }

  /** Enters as a new guest with a password. Returns the guest's name. */
  async enter(): Promise<string> {
    await this.page.goto(this.site.origin);
    await this.clickButton("Enter as a guest");
    await this.clickButton("I agree");
    await this.#waitUntilBound(() => this.submitPassword("Use this password"));
    return this.page.getByText(/^guest-/).innerText();
  }

  /** Signs in as an earlier guest. */
  async signIn(name: string): Promise<void> {
    await this.page.goto(this.site.origin);
    await this.page.getByText("Been here before?").click();
    await this.page.getByLabel("Guest name").fill(name);
    await this.#waitUntilBound(() => this.submitPassword("Sign in"));
  }

  /** Answers the open step-up dialog. */
  async confirm(): Promise<void> {
    await this.submitPassword("Confirm");
    await expect(this.page.getByRole("dialog", { name: "Confirm it’s you" })).toBeHidden();
  }

  /** Replays typing into the screen's text box. */
  async type(events: TraceEvent[], options?: { gapMs: number }): Promise<void> {
    await this.page.locator("textarea").focus();
    await replay(this.page, events, options);
  }

  /** Types until the status is this one, and returns as much as that took. */
  async typeUntil(status: Status, events: TraceEvent[]): Promise<TraceEvent[]> {
    let count = 0;
    for (; (await this.status.innerText()) !== status; count += BATCH_SIZE) {
      const batch = slicePresses(events, count, count + BATCH_SIZE);
      expect(batch, `${status} within ${count} presses`).not.toEqual([]);
      await this.type(batch, { gapMs: 150 });
    }
    return slicePresses(events, 0, count);
  }

  /** Types until there is a profile, and waits for the server to hold one. */
  async enroll(events: TraceEvent[]): Promise<void> {
    await this.type(events);
    await expect(this.page.getByText("Typing learned 100%")).toBeVisible();
    await expect.poll(() => this.site.getAccepted("/stillyou/profile")).not.toEqual([]);
  }

  /** Tries the guarded action, and returns the server's answer. */
  async pay(): Promise<{ code: number; status?: string; passedOn?: string }> {
    await this.openStep("pay");
    const newPayment = this.page.getByRole("button", { name: "New payment" });
    if (await newPayment.isVisible()) await this.clickButton("New payment");
    await expect(this.page.locator("[aria-busy=true]")).toHaveCount(0);
    const pendingResponse = this.page.waitForResponse("**/api/transfer");
    await this.clickButton("Send money");
    const response = await pendingResponse;
    return { code: response.status(), ...(await response.json()) };
  }

  /** Selects a method in the live panel. */
  async selectMethod(name: string): Promise<void> {
    const radio = this.page.getByRole("radio", { name });
    await radio.evaluate((input: HTMLElement) => input.click());
    await expect(radio).toBeChecked();
  }

  /** Makes later page loads draw the same simulated stranger each time. */
  async fixRandomSeed(): Promise<void> {
    await this.page.addInitScript(() => Object.assign(Math, { random: () => 0.5 }));
  }

  /** The signed-in account, from the server. */
  async getAccount(): Promise<{ userId: string; freshMsLeft: number }> {
    return (await (await this.page.request.get(`${this.site.origin}/api/account`)).json()).account;
  }

  /** The balance, from the server. */
  async getBalanceCents(): Promise<number> {
    return (await (await this.page.request.get(`${this.site.origin}/api/mailbox`)).json()).balanceCents;
  }

  /** Whether the server holds an alarm for this session. The page has no part in asking. */
  async isLatched(): Promise<boolean> {
    const response = await this.page.request.get(`${this.site.origin}/stillyou/session`);
    return (await response.json()).alarm;
  }

  /** Fills in the password and clicks `button`. */
  async submitPassword(button: string): Promise<void> {
    await this.page.getByLabel("Password", { exact: true }).fill(PASSWORD);
    await this.clickButton(button);
  }

  async #waitUntilBound(action: () => Promise<unknown>): Promise<void> {
    await Promise.all([this.page.waitForResponse(/\/stillyou\/(bind|session)/), action()]);
    await expect(this.status).toBeVisible();
    await expect(this.page.getByText("The server has not answered yet")).toBeHidden();
  }
}

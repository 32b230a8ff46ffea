import { expect, type Page } from "@playwright/test";
import { slicePresses } from "../support/traces.ts";
import { test } from "./support/fixtures.ts";
import { findLeaks } from "./support/leaks.ts";
import type { RecordedRequest } from "./support/site.ts";
import { getTypistPair, TYPISTS } from "./support/typists.ts";
import type { Visitor } from "./support/visitor.ts";

const PAIR_COUNT = 10;
const ENROLLMENT_PRESSES = 500;
const INTRUSION_PRESSES = 300;

test.use({ freshForMs: 0 });

/** From now on, collects the `timeStamp` of each key event in this document. */
function collectTimestamps(page: Page) {
  return page.evaluateHandle(() => {
    const timestamps: number[] = [];
    for (const type of ["keydown", "keyup"])
      addEventListener(type, ({ timeStamp }) => timestamps.push(timeStamp));
    return timestamps;
  });
}

/** Steps up if the owner has been locked out, as they would. Returns the number of such false alarms. */
async function answerFalseAlarm(visitor: Visitor): Promise<number> {
  if ((await visitor.status.innerText()) !== "intruder") return 0;
  await visitor.clickButton("It’s me");
  await visitor.confirm();
  await visitor.openStep("teach");
  return 1;
}

test(`takeovers are caught, and no request gives the typing away (${TYPISTS})`, async ({
  site,
  openOtherBrowser,
}) => {
  test.setTimeout(900_000);
  const count = { recognized: 0, caught: 0, falseAlarms: 0 };

  for (let index = 0; index < PAIR_COUNT; index++) {
    await test.step(`pair ${index}`, async () => {
      const { owner, intruder } = getTypistPair(index);
      const visitor = await openOtherBrowser();
      site.received.length = 0;

      await visitor.enter();
      const enrolling = await collectTimestamps(visitor.page);
      await visitor.enroll(slicePresses(owner, 0, ENROLLMENT_PRESSES));
      count.falseAlarms += await answerFalseAlarm(visitor);
      const earlierTimestamps = await enrolling.jsonValue();

      await visitor.reload();
      await expect(visitor.status).not.toHaveText("learning");

      const watching = await collectTimestamps(visitor.page);
      const decisionsBefore = site.getVerdicts().length;
      // The keys arrive as before, and the browser is spared laying out a whole essay letter by letter.
      await visitor.page.locator("textarea").evaluate((box) => box.setAttribute("readonly", ""));
      await visitor.type(slicePresses(owner, ENROLLMENT_PRESSES));
      await visitor.pay();
      if (site.getVerdicts().slice(decisionsBefore).includes("owner")) count.recognized++;
      const falseAlarm = await answerFalseAlarm(visitor);
      count.falseAlarms += falseAlarm;
      // What follows an answered alarm is taken for the owner, until the first long gap.
      await visitor.type(slicePresses(intruder, 0, INTRUSION_PRESSES), { gapMs: falseAlarm ? 60_000 : 2000 });

      const payment = await visitor.pay();
      if (payment.status === "intruder") {
        expect(payment.code).toBe(401);
        expect(await visitor.isLatched()).toBe(true);
        count.caught++;
      }

      const timestamps = [...earlierTimestamps, ...(await watching.jsonValue())];
      await visitor.page.close();
      expect(timestamps.length).toBeGreaterThan(ENROLLMENT_PRESSES);
      expect(findLeaks(site.received, { events: [...owner, ...intruder], timestamps })).toEqual([]);
    });
  }

  const { caught, recognized, falseAlarms } = count;
  console.log(
    `Of ${PAIR_COUNT} pairs of ${TYPISTS}: ${caught} takeovers caught, ${recognized} owners recognized, ${falseAlarms} locked out.`,
  );
  expect(caught).toBeGreaterThanOrEqual(9);
  expect(recognized).toBeGreaterThanOrEqual(9);
  expect(falseAlarms).toBeLessThanOrEqual(2);
});

test("the search for leaks finds planted ones", () => {
  const events = [..."meet me at the old mill"].map((key, timeMs) => ({
    timeMs,
    event: "keydown" as const,
    key,
  }));
  const encode = (part: unknown) => Buffer.from(JSON.stringify(part)).toString("base64url");
  const findLeaksInClaims = (claims: object) => {
    const request: RecordedRequest = {
      url: new URL("http://localhost/stillyou/profile"),
      headers: new Headers({ "content-type": "application/json" }),
      body: JSON.stringify({ message: `${encode({ alg: "ES256" })}.${encode(claims)}.signature` }),
      status: 200,
      responseBody: {},
    };
    return findLeaks([request], { events, timestamps: [81234.5] }).join();
  };

  expect(findLeaksInClaims({ verdict: "owner", suspicion: 1.5 })).toBe("");
  expect(findLeaksInClaims({ data: encode("at the old mill") })).toContain("text");
  expect(findLeaksInClaims({ reason: "KeyM" })).toContain("a key code");
  expect(findLeaksInClaims({ suspicion: 81234.5 })).toContain("time 81234");
  expect(
    findLeaksInClaims({ data: Buffer.from(Float64Array.of(81234.5).buffer).toString("base64url") }),
  ).toContain("a time");
  expect(findLeaksInClaims({ holds: [85, 92] })).toContain("claim holds");
});

import type { Response } from "@playwright/test";
import { atMost, figure, type Row } from "../table.ts";
import { type Session, startWatch } from "./session.ts";

/** The traffic with the endpoint before the first proof, on a later page of a session with a mature profile. */
export async function measureRepeatLoad(session: Session): Promise<Row[]> {
  const page = await session.open();
  const responses: Response[] = [];
  page.on("response", (response) => response.url().includes("/stillyou/") && responses.push(response));
  await startWatch(page);
  if (!(await page.evaluate(() => watch.proof()))) throw new Error("The page could not sign a proof.");
  const bodies = await Promise.all(responses.map((response) => response.body()));
  await page.close();
  const byteCount = bodies.reduce((sum, body) => sum + body.length, 0);
  const profileCount = bodies.filter((body) => JSON.parse(`${body}`).profile).length;
  return [
    atMost("A repeat page load: requests before the first proof", bodies.length, 1, "request"),
    atMost(
      "A repeat page load: profiles downloaded",
      profileCount,
      0,
      "profiles",
      `${figure(byteCount)} bytes of response in all`,
    ),
  ];
}

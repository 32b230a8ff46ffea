import { expect } from "@playwright/test";
import {
  ADMIN_HEADERS,
  bindPage,
  createIdentity,
  nameIdentity,
  startService,
} from "../service/support/service.ts";

/** The installed `stillyou-server` passes a proof, refuses after an alarm, and serves its console. */
export async function expectServiceJob(command: string[]): Promise<void> {
  await using service = await startService({ STILLYOU_FRESH_FOR_MS: "0" }, command);
  const headers = nameIdentity(createIdentity());
  const page = await bindPage(service.url, headers);
  const getStatus = async (path: string, proof = "") =>
    (await fetch(service.url + path, { headers: { ...headers, "stillyou-proof": proof } })).status;

  expect(await getStatus("/guard/require-owner")).toBe(401);
  expect(await getStatus("/guard/require-owner", page.signProof())).toBe(204);
  await page.decide("intruder");
  expect(await getStatus("/guard/reject-intruder")).toBe(401);
  const consolePage = await fetch(`${service.url}/admin/`, { headers: ADMIN_HEADERS });
  expect(await consolePage.text()).toContain("console.js");
}

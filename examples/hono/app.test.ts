import { memoryStore, setStatus, testClock } from "stillyou/testing";
import { expect, test } from "vitest";
import { createApp } from "./app.ts";

test("a transfer needs the owner, or a new authentication", async () => {
  const clock = testClock();
  const identity = { userId: "alice", sessionId: "desk", authenticatedAt: clock.date() };
  const options = { secret: "x".repeat(32), origin: "https://app.example", store: memoryStore(), clock };
  const { app, stillYou } = createApp({ ...options, findSession: () => identity });
  const transfer = async () => (await app.request("/api/transfer", { method: "POST" })).status;

  clock.advance(10 * 60_000);
  expect(await transfer()).toBe(401);
  await setStatus(stillYou, identity, "owner");
  expect(await transfer()).toBe(200);
  await setStatus(stillYou, identity, "intruder");
  expect(await transfer()).toBe(401);
  identity.authenticatedAt = clock.date();
  expect(await transfer()).toBe(200);
});

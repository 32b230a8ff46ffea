import { expect, test } from "vitest";
import vectors from "../../docs/protocol-vectors.json" with { type: "json" };
import { testClock } from "../../js/src/testing.ts";
import { createApp } from "./support/app.ts";

test("the published test vectors get the published answers", async () => {
  const identity = { ...vectors.identity, authenticatedAt: new Date(vectors.identity.authenticatedAt) };
  const clock = testClock(new Date(vectors.now));
  const { page } = createApp({ ...vectors.options, clock, identify: () => identity }).signIn();
  expect(await page.getSession()).toEqual({ ...vectors.session, http: 200 });
  for (const { name, route, jws, status, answer } of vectors.steps) {
    expect(await page.post(route, jws), name).toMatchObject({ ...answer, http: status });
  }
});

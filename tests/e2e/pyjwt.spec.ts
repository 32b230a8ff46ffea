import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "@playwright/test";
import { base64url, decodeJwt, decodeProtectedHeader } from "jose";
import { slicePresses } from "../support/traces.ts";
import { test } from "./support/fixtures.ts";
import { getSignedMessage } from "./support/site.ts";
import { getFluentPair } from "./support/typists.ts";

test("PyJWT verifies a decision that the browser signed, and refuses it once altered", async ({
  visitor,
  site,
}) => {
  // The first run installs PyJWT.
  test.slow();
  await visitor.enter();
  await visitor.type(slicePresses(getFluentPair().owner, 0, 400));
  await expect.poll(() => site.getAccepted("/stillyou/decision")).not.toEqual([]);

  const getFirstMessage = (path: string) => site.getAccepted(path).map(getSignedMessage)[0] ?? "";
  // The key is the one that was bound, and not whichever the decision itself names.
  const key = JSON.stringify(decodeProtectedHeader(getFirstMessage("/stillyou/bind")).jwk);
  const verify = (token: string) =>
    promisify(execFile)(join(import.meta.dirname, "support/pyjwt.sh"), [key, token]);

  const decision = getFirstMessage("/stillyou/decision");
  const claims = JSON.parse((await verify(decision)).stdout);
  expect(claims).toEqual(decodeJwt(decision));
  expect(claims).toMatchObject({ origin: site.origin, verdict: expect.any(String) });

  const altered = decision
    .split(".")
    .with(1, base64url.encode(JSON.stringify({ ...claims, seq: claims.seq + 1 })));
  await expect(verify(altered.join("."))).rejects.toThrow("Signature verification failed");
});

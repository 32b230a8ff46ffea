/** Real server processes on real databases. */

import { describe, expect, onTestFinished, test } from "vitest";
import { createDatabase, listDatabaseKinds } from "./support/databases.ts";
import { createProfile, getProfileBody, Page } from "./support/page.ts";
import { createCookie, startServer } from "./support/server-process.ts";

describe.each(listDatabaseKinds())("on one %s database", (kind) => {
  async function createServerFactory() {
    const { address, drop } = await createDatabase(kind);
    onTestFinished(drop);
    return async () => {
      const server = await startServer([address]);
      onTestFinished(server.kill);
      return server;
    };
  }

  test("two servers given the same proof at once accept it once", async () => {
    const start = await createServerFactory();
    const servers = await Promise.all([start(), start()]);
    const cookie = createCookie("alice", "desk", Date.now());
    const page = new Page(servers[0].createSender(cookie));
    await page.bind();
    for (let round = 0; round < 50; round += 1) {
      await page.getSession();
      const init = { method: "POST", headers: { cookie, "StillYou-Proof": page.signProof() } };
      const responses = await Promise.all(
        [...servers, ...servers].map(({ url }) => fetch(`${url}/transfer`, init)),
      );
      const outcomes = await Promise.all(
        responses.map(async (response) => (await response.json()).reason ?? "sent"),
      );
      expect(outcomes.sort()).toEqual(["replayed", "replayed", "replayed", "sent"]);
    }
  });

  test("devices that write one profile through two servers lose nothing", async () => {
    const start = await createServerFactory();
    const [one, other] = await Promise.all([start(), start()]);
    const written: string[] = [];
    let conflicts = 0;
    const learn = async (server: typeof one, device: number) => {
      const page = new Page(server.createSender(createCookie("alice", `device-${device}`, Date.now())));
      let body = getProfileBody((await page.bind()).profile);
      for (let uploadCount = 0; uploadCount < 5; ) {
        const word = `${device}.${uploadCount}`;
        const reply = await page.upload(createProfile(`${body} ${word}`));
        if (reply.http === 200) {
          written.push(word);
          body = `${body} ${word}`;
          uploadCount += 1;
        } else {
          expect(reply.error).toBe("conflict");
          conflicts += 1;
          body = getProfileBody(reply.profile);
        }
      }
      return page;
    };
    const [page] = await Promise.all([one, other, one, other, one, other].map(learn));
    expect(conflicts).toBeGreaterThan(0);
    expect(written).toHaveLength(30);
    expect(
      getProfileBody((await page?.bind())?.profile)
        .trim()
        .split(" ")
        .sort(),
    ).toEqual(written.sort());
  });

  test("every acknowledged latch and profile is there after kill -9 under load", async () => {
    const start = await createServerFactory();
    let server = await start();
    const acknowledged = { profiles: new Map<Page, string | null>(), latches: [] as Page[] };
    let killed: Promise<void> | undefined;
    const load = async (worker: number) => {
      for (let person = 0; ; person += 1) {
        const cookie = createCookie(`person-${worker}-${person}`, "desk", Date.now());
        const page = new Page((route, init) => server.createSender(cookie)(route, init));
        await page.bind();
        if ((await page.upload(createProfile(cookie.repeat(500)))).http === 200)
          acknowledged.profiles.set(page, page.hash);
        if ((await page.decide("intruder")).http === 200) acknowledged.latches.push(page);
        if (acknowledged.latches.length >= 60) killed ??= server.kill();
      }
    };
    await Promise.allSettled(Array.from({ length: 12 }, (_, worker) => load(worker)));
    await killed;
    expect(server.child.signalCode).toBe("SIGKILL");

    server = await start();
    expect(acknowledged.profiles.size).toBeGreaterThanOrEqual(60);
    for (const page of acknowledged.latches) expect(await page.getSession()).toMatchObject({ alarm: true });
    for (const [page, hash] of acknowledged.profiles)
      expect(await page.bind()).toMatchObject({ http: 200, hash });
  });
});

import { join } from "node:path";
import { expect } from "@playwright/test";
import { enrollment } from "../browser/typists.ts";
import { runCommand } from "../support/command.ts";
import { runProgram } from "../support/process.ts";
import { replay } from "../support/replay.ts";
import { readTrace, slicePresses, type TraceEvent } from "../support/traces.ts";
import { test } from "./fixture.ts";
import { serveSite } from "./site.ts";

const createPress = (code: string, key: string): TraceEvent[] => [
  { timeMs: 0, event: "keydown", code, key },
  { timeMs: 80, event: "keyup", code, key },
];

test("the recorder warns, sends nothing, and saves a trace that the command reads", async ({
  page,
  project,
}) => {
  const app = project.copyExample("recorder");
  await runProgram(app, [project.getBinPath("vite"), "build"]);
  await using site = await serveSite({ project: project.directory, files: join(app, "dist") });
  const warned = page.waitForEvent("console", (message) => message.type() === "warning");
  await page.goto(site.url);
  expect((await warned).text()).toContain("holds everything that is typed");
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));

  const prose = slicePresses(enrollment, 0, 300);
  const specialPresses = [
    createPress("Comma", ","),
    createPress("Quote", '"'),
    createPress("Space", " "),
    createPress("KeyE", "é"),
  ];
  await page.getByLabel("Message").focus();
  for (const events of [prose, ...specialPresses]) await replay(page, events);
  await replay(page, [{ timeMs: 0, event: "mousemove", x: 12, y: 34 }]);
  await page.getByLabel("Password").focus();
  await replay(page, createPress("Digit7", "7"));
  const download = page.waitForEvent("download");
  await page.getByRole("button").dispatchEvent("click");
  const path = join(app, (await download).suggestedFilename());
  await (await download).saveAs(path);

  const trace = readTrace(path);
  const keys = trace.filter(({ event }) => event.startsWith("key"));
  const getTypedKeys = (events: TraceEvent[]) =>
    events.filter(({ event }) => event === "keydown").map(({ code, key }) => [code, key]);
  const getDurationMs = (events: TraceEvent[]) =>
    (events[prose.length - 1]?.timeMs ?? 0) - (events[0]?.timeMs ?? 0);
  expect(getTypedKeys(keys)).toEqual(getTypedKeys([prose, specialPresses].flat(2)));
  expect(Math.abs(getDurationMs(keys) - getDurationMs(prose))).toBeLessThan(5);
  expect(trace.map(({ event }) => event)).toContain("mousemove");
  expect(requests.filter((url) => !url.endsWith("favicon.ico"))).toEqual([]);

  const profile = join(app, "recorded.profile");
  runCommand("enroll", path, "--out", profile);
  expect(Number(runCommand("score", "--profile", profile, path).split(",").at(-1))).toBeGreaterThan(0);
});

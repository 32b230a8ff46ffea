// The cost of a watch to the page around it: change detection and memory.
import { transform } from "esbuild";
import { replay } from "../support/replay.ts";
import { expect, exposeWasmMemory, test } from "./fixture.ts";
import { enrollment } from "./typists.ts";

test("under zone.js only subscribers run in the app's zone", async ({ page, app }) => {
  // Angular's build rewrites async functions like this, so that zone.js can follow them.
  await page.route("**/dist/*.js", async (route) => {
    const response = await route.fetch();
    const { code } = await transform(await response.text(), { supported: { "async-await": false } });
    await route.fulfill({ response, body: code });
  });
  await page.goto(app.url);
  await page.addScriptTag({ path: "node_modules/zone.js/bundles/zone.umd.js" });
  const log = await page.evaluateHandle(async () => {
    const { start } = await import("stillyou");
    const log = { tasks: [] as string[], subscriberZones: new Set<string>() };
    // Angular runs change detection after each task of its zone.
    const zone = Reflect.get(globalThis, "Zone");
    const appZone = zone.current.fork({
      name: "app",
      onScheduleTask(
        delegate: ZoneDelegate,
        _: unknown,
        target: unknown,
        task: { type: string; source: string },
      ) {
        if (task.type !== "microTask") log.tasks.push(task.source);
        return delegate.scheduleTask(target, task);
      },
      onInvokeTask(
        delegate: ZoneDelegate,
        _: unknown,
        target: unknown,
        task: { source: string },
        ...rest: unknown[]
      ) {
        log.tasks.push(task.source);
        return delegate.invokeTask(target, task, ...rest);
      },
    });
    // The first start loads the script. The second runs its first steps synchronously, in the zone.
    (await appZone.run(start)).stop();
    globalThis.watch = await appZone.run(start);
    const frame = document.body.appendChild(document.createElement("iframe"));
    log.tasks = [];
    appZone.run(() => {
      watch.attach(frame.contentDocument as Document);
      watch.guard(document.forms[0] as HTMLFormElement);
      watch.subscribe(() => log.subscriberZones.add(zone.current.name) && watch.state);
    });
    await watch.refresh();
    addEventListener("keydown", (event) => event.preventDefault(), true);
    return log;
  });
  await page.click("textarea");
  await replay(page, enrollment.slice(0, 1000));
  await page.locator("main").evaluate((main) => main.append(document.createElement("input")));
  await expect.poll(() => app.getAcceptedClaims("profile").length).toBeGreaterThan(0);

  expect(await log.evaluate(({ tasks }) => tasks)).toEqual([]);
  expect(await log.evaluate(({ subscriberZones }) => [...subscriberZones])).toEqual(["app"]);
  // zone.js would make the app's listener passive, if it saw ours first.
  await expect(page.locator("textarea")).toHaveValue("");
});

type ZoneDelegate = Record<"scheduleTask" | "invokeTask", (...args: unknown[]) => unknown>;

test("repeated starts and stops do not grow the wasm's memory", async ({ page, enrolled }) => {
  await exposeWasmMemory(page);
  await page.goto(enrolled.url);
  const measureAfterCycles = (cycleCount: number) =>
    page.evaluate(async (cycleCount) => {
      const { start } = await import("stillyou");
      for (let cycle = 0; cycle < cycleCount; cycle++) (await start()).stop();
      return wasmMemory.buffer.byteLength;
    }, cycleCount);
  const baselineBytes = await measureAfterCycles(4);
  // A leak of one engine for each cycle would be 6 MB.
  expect((await measureAfterCycles(12)) - baselineBytes).toBeLessThan(500_000);
});

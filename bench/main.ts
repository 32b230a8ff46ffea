// Prints the speed and size table. `make bench` runs this. Name some of the parts below to run only those.
import { availableParallelism, cpus } from "node:os";
import { measureMonitor, measureProfile, measureScore } from "./command/measures.ts";
import { measureEval, measureImport, measureReplay } from "./command/scaling.ts";
import { measureEngine } from "./engine.ts";
import { measureDownload } from "./page/download.ts";
import { measureEvents } from "./page/events.ts";
import { measureMemory } from "./page/memory.ts";
import { measureRepeatLoad } from "./page/repeat-load.ts";
import { enroll, openSession, type Session } from "./page/session.ts";
import { measureLongestTask } from "./page/tasks.ts";
import { printHead, printRows, type Row } from "./table.ts";

type Part = () => Row[] | Promise<Row[]>;

const PARTS: Record<string, Part> = {
  download: async () => {
    await using session = await openSession();
    return await measureDownload(session);
  },
  profile: measureProfile,
  events: enrolled(measureEvents),
  "repeat-load": enrolled(measureRepeatLoad),
  tasks: enrolled(measureLongestTask),
  engine: measureEngine,
  score: measureScore,
  memory: enrolled(measureMemory),
  monitor: measureMonitor,
  replay: measureReplay,
  eval: measureEval,
  import: measureImport,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const parts = names.map((name) => {
  const part = PARTS[name];
  if (!part) throw new Error(`There is no part "${name}". The parts are ${Object.keys(PARTS).join(", ")}.`);
  return part;
});

console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node.js ${process.versions.node}\n`);
printHead();
for (const part of parts) printRows(await part());

function enrolled(measure: (session: Session) => Promise<Row[]>): Part {
  return async () => {
    await using session = await openSession();
    await enroll(session);
    return await measure(session);
  };
}

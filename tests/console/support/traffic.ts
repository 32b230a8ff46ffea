import { hash } from "node:crypto";
import { type Deployment, SimulatedUser } from "./deployment.ts";

const DAY_MS = 86_400_000;
/** Under the 30 s after which a session counts as silent. */
const DECISION_INTERVAL_MS = 28_000;
const DECISIONS_PER_SESSION = 30;
const PROMPT_REASONS = [
  "idle",
  "idle",
  "idle",
  "too-little-evidence",
  "too-little-evidence",
  "unsupported-input",
];

/** A repeatable sequence of numbers from 0 to 1. */
function createRandom(): () => number {
  let counter = 0;
  return () => hash("sha256", String(counter++), "buffer").readUInt32BE() / 2 ** 32;
}

/** Plays a growing team's sessions in observe mode, from the clock's time. The rates are invented. */
export async function simulateTraffic(deployment: Deployment, dayCount: number): Promise<void> {
  const { clock, stillYou } = deployment;
  const getRandom = createRandom();
  const users: SimulatedUser[] = [];
  const startMs = clock.now();
  await stillYou.admin.setEnforcement({ mode: "observe" });

  for (let day = 0; day < dayCount; day++) {
    clock.advance(startMs + day * DAY_MS - clock.now());
    const isWeekend = [0, 6].includes(clock.date().getUTCDay());
    const establishedCount = users.length;
    const newCount = isWeekend ? 0 : 1 + Math.floor(getRandom() * 4);
    for (let index = 0; index < newCount; index++)
      users.push(new SimulatedUser(deployment, `user-${1001 + users.length}`));
    for (const [index, user] of users.entries()) {
      const isNew = index >= establishedCount;
      if (isNew || getRandom() < (isWeekend ? 0.15 : 0.6))
        await simulateSession(deployment, user, isNew, getRandom);
    }
  }
}

async function simulateSession(
  { clock }: Deployment,
  user: SimulatedUser,
  isNew: boolean,
  getRandom: () => number,
): Promise<void> {
  await user.signIn();
  const automated = getRandom() < 0.06 ? 40 : 0;
  for (let index = 0; index < DECISIONS_PER_SESSION; index++) {
    clock.advance(DECISION_INTERVAL_MS);
    const progress = isNew ? Math.min(index / 20, 1) : 1;
    const isLearning = progress < 1;
    await user.decide(isLearning ? "learning" : "owner", {
      keysProgress: progress,
      mouseProgress: progress,
      automated,
    });
    if (getRandom() > 0.12) continue;
    const promptReason = PROMPT_REASONS[Math.floor(getRandom() * 30)];
    if (isLearning) await user.sendSensitiveRequest("learning", "learning");
    else await user.sendSensitiveRequest(promptReason ? "unknown" : "owner", promptReason ?? "recognized");
  }
  if (isNew || getRandom() > 0.06) return;
  await user.decide("intruder", {
    modality: getRandom() < 0.7 ? "keys" : "mouse",
    riseSeconds: 8 + getRandom() * 40,
  });
}

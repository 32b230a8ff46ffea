import { TEST_HOOKS, type TestHooks } from "../server/core.ts";
import type { Operations } from "../server/operations.ts";
import type { Identity } from "../server/session/identity.ts";
import { raiseAlarm } from "../server/session/session.ts";
import type { Status } from "../server/signals/events.ts";

const REASONS = { learning: "learning", owner: "recognized", unknown: "too-little-evidence" };

/**
 * Gives a session a status with no browser, and causes the events, history and webhooks that a page would. The status
 * holds until the next call or authentication. While it is `owner`, `requireOwner` passes without a proof.
 */
export async function setStatus(stillYou: Operations, identity: Identity, status: Status): Promise<void> {
  const hooks: TestHooks | undefined = Reflect.get(stillYou, TEST_HOOKS);
  if (!hooks) throw new TypeError("stillyou: setStatus takes what createStillYou returned.");
  if (status !== "intruder" && !Object.hasOwn(REASONS, status)) {
    throw new TypeError(`stillyou: the status must be learning, owner, unknown or intruder, not ${status}.`);
  }
  await hooks.enforcement.refresh();
  const caller = await hooks.resolveCaller(identity);
  const state = await hooks.monitor.update(caller, ({ session }) =>
    status === "intruder"
      ? raiseAlarm(session, caller)
      : { ...session, status, reason: REASONS[status], alarm: null, decidedAt: caller.now, pinned: true },
  );
  if (status === "intruder") await hooks.listener.onAlarm(caller, state.session);
}

import type { VerifyMessage } from "../crypto/message.ts";
import { MESSAGE_BYTES } from "../limits.ts";
import { Refusal } from "../refusal.ts";
import type { ResolveCaller } from "../session/caller.ts";
import type { Caller, Identity } from "../session/identity.ts";
import type { SessionMonitor } from "../session/monitor.ts";
import { ALARM } from "../session/session.ts";
import { type Emit, type Guard, reportError } from "../signals/events.ts";
import type { Enforcement } from "./enforcement.ts";
import { applyRule, type Check, type GuardInput, type GuardRule, validateRule } from "./policy.ts";

/** Whether a guard passed a request, refused it, or passed it only because of observe mode. */
export type GuardOutcome = "passed" | "refused" | "observed";

interface Dependencies {
  monitor: SessionMonitor;
  enforcement: Enforcement;
  resolveCaller: ResolveCaller;
  verifyMessage: VerifyMessage;
  emit: Emit;
  freshForMs: number;
  onCheck(caller: Caller | null, guard: Guard, outcome: GuardOutcome, reason: string): void;
}

/** Runs the guards against the store. */
export class Guards {
  readonly #dependencies: Dependencies;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** Runs a guard for `identity`. `readProof` is called only if somebody is signed in. */
  async check(
    rule: GuardRule,
    identity: Identity | null | undefined,
    readProof: () => unknown,
  ): Promise<Check> {
    validateRule(rule);
    const { enforcement, resolveCaller, emit } = this.#dependencies;
    const { guard } = rule;
    if (!identity) {
      const allowed = guard === "rejectIntruder";
      if (!allowed) await enforcement.refresh().catch((error) => reportError(emit, null, error));
      return this.#enforce(guard, null, { status: "unknown", reason: "signed-out", allowed });
    }
    const proof = await readProof();
    const refreshError: unknown = await enforcement.refresh().catch((error) => error);
    const caller = await resolveCaller(identity);
    const check = refreshError
      ? this.#handleOutage(guard, caller, refreshError)
      : await this.#evaluate(rule, caller, proof).catch((error) => this.#handleOutage(guard, caller, error));
    return this.#enforce(guard, caller, check);
  }

  /** Runs `requireOwner` ahead of a form's submission. It rejects if the store fails. */
  async checkInAdvance(caller: Caller, proof: string, recognizedWithin: number | undefined): Promise<Check> {
    const check = await this.#evaluate({ guard: "requireOwner", recognizedWithin }, caller, proof);
    // A submission that follows is reported by its own guard.
    if (check.allowed || caller.observe) return { ...check, allowed: true };
    return this.#enforce("requireOwner", caller, check);
  }

  async #evaluate(rule: GuardRule, caller: Caller, proof: unknown): Promise<Check> {
    return applyRule(rule, await this.#loadInput(rule.guard, caller, proof), this.#dependencies.freshForMs);
  }

  async #loadInput(guard: Guard, caller: Caller, proof: unknown): Promise<GuardInput> {
    const { monitor, verifyMessage, emit } = this.#dependencies;
    try {
      if (proof) {
        if (typeof proof !== "string") throw new Refusal("malformed");
        if (proof.length > MESSAGE_BYTES) throw new Refusal("too_large");
        const decision = await verifyMessage("proof", proof, caller.now);
        // `rejectIntruder` accepts an alarm, but leaves any other proof unspent for a `requireOwner` after it.
        if (guard === "requireOwner" || decision.claims.verdict === "intruder") {
          return { caller, state: await monitor.decide(caller, decision), proof: decision };
        }
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { caller, proof: reportError(emit, caller, error).code, state: await monitor.getState(caller) };
    }
    return { caller, state: await monitor.refreshState(caller), proof: undefined };
  }

  #handleOutage(guard: Guard, caller: Caller, error: unknown): Check {
    const { monitor, emit } = this.#dependencies;
    reportError(emit, caller, error);
    const isPermissive = guard === "rejectIntruder";
    if (isPermissive && monitor.isKnownLatched(caller)) return { ...ALARM, allowed: false };
    return { status: "unknown", reason: "store-failure", allowed: isPermissive };
  }

  #enforce(guard: Guard, caller: Caller | null, check: Check): Check {
    const { enforcement, emit, onCheck } = this.#dependencies;
    const { status, reason } = check;
    if (check.allowed) {
      onCheck(caller, guard, "passed", reason);
      return check;
    }
    const isObserved = caller ? caller.observe : enforcement.isEnforced() === false;
    emit(caller, { type: "challenge", guard, status, reason });
    onCheck(caller, guard, isObserved ? "observed" : "refused", reason);
    return { status, reason, allowed: isObserved };
  }
}

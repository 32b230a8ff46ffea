import { Counter, Registry } from "@prometheus-io/client";
import { SECOND_MS } from "../limits.ts";
import type { EventDetail, Guard, Status } from "./events.ts";

/** Prometheus counters of one instance. Every label has a fixed set of values, and none identifies a user. */
export class Metrics {
  readonly #registry = new Registry();
  readonly #decisions = this.#createCounter("decisions", "Accepted decisions and proofs.", "verdict");
  readonly #activeSeconds = this.#createCounter("active_seconds", "Time in which pages sent decisions.");
  readonly #checks = this.#createCounter(
    "guard_checks",
    "Requests that a guard saw.",
    "guard",
    "outcome",
    "reason",
  );
  readonly #alarms = this.#createCounter("alarms", "Alarms.", "mode");
  readonly #refusals = this.#createCounter("refusals", "Refused messages and proofs.", "code");
  readonly #storeFailures = this.#createCounter("store_failures", "Failures of the store.", "code");
  readonly #webhookAttempts = this.#createCounter(
    "webhook_attempts",
    "Attempts to deliver a webhook.",
    "outcome",
  );

  countDecision(verdict: Status, activeMs: number): void {
    this.#decisions.inc({ verdict });
    if (activeMs > 0) this.#activeSeconds.inc(activeMs / SECOND_MS);
  }

  countCheck(guard: Guard, outcome: string, reason: string): void {
    this.#checks.inc({ guard, outcome, reason });
  }

  countAlarm(isObserved: boolean): void {
    this.#alarms.inc({ mode: isObserved ? "observed" : "enforced" });
  }

  countEvent(event: EventDetail): void {
    if (event.type === "refusal") this.#refusals.inc({ code: event.code });
    if (event.type === "store-failure") this.#storeFailures.inc({ code: event.error.code });
  }

  countWebhookAttempt(outcome: "delivered" | "failed" | "abandoned"): void {
    this.#webhookAttempts.inc({ outcome });
  }

  /** The metrics in Prometheus's text format. */
  async render(): Promise<{ contentType: string; body: string }> {
    return { contentType: this.#registry.contentType, body: await this.#registry.metrics() };
  }

  #createCounter<Label extends string>(name: string, help: string, ...labelNames: Label[]): Counter<Label> {
    return new Counter({ name: `stillyou_${name}_total`, help, labelNames, registers: [this.#registry] });
  }
}

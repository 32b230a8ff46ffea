import { createStillYou, sqliteStore } from "../../../js/src/server/index.ts";
import { testClock } from "../../../js/src/testing.ts";
import { createDevice, createProfile, ORIGIN, Page } from "../../server/support/page.ts";

/** The name that the console's requests are authorized under. */
export const OPERATOR = "on-call";

/** The real backend on an in-memory database and a test clock, serving `files` as its console. */
export function createDeployment(
  files: Record<string, { contentType: string; body: string }>,
  start = new Date(),
) {
  const clock = testClock(start);
  const stillYou = createStillYou({
    secret: "a secret for tests, and for nothing else",
    origin: ORIGIN,
    store: sqliteStore(":memory:"),
    clock,
    identify(request) {
      const { authenticatedAtMs, ...ids } = JSON.parse(
        decodeURIComponent(request.headers.get("x-identity") ?? ""),
      );
      return { ...ids, authenticatedAt: new Date(authenticatedAtMs) };
    },
    admin: { authorize: () => OPERATOR, files },
  });
  return { clock, stillYou };
}

/** What `createDeployment` returns. */
export type Deployment = ReturnType<typeof createDeployment>;

/** One user's browser, which speaks the signed protocol to a deployment. */
export class SimulatedUser {
  readonly userId: string;
  readonly #deployment: Deployment;
  readonly #page = new Page(
    (route, init) => this.#deployment.stillYou.handle(this.#createRequest(`stillyou/${route}`, init)),
    createDevice(),
  );
  #sessionNumber = 0;
  #authenticatedAtMs = 0;

  constructor(deployment: Deployment, userId: string) {
    this.#deployment = deployment;
    this.userId = userId;
  }

  /** Starts a session with an authentication, and stores a profile if there is none. */
  async signIn(): Promise<void> {
    this.#sessionNumber++;
    await this.stepUp();
    if (!this.#page.hash) await this.#page.upload(createProfile(this.userId));
  }

  /** Authenticates again, and answers "was that you?" if `wasMe` is given. */
  async stepUp(wasMe?: boolean): Promise<void> {
    this.#authenticatedAtMs = this.#deployment.clock.now();
    await this.#page.bind();
    if (wasMe !== undefined) await this.#page.post("answer", this.#page.sign("answer", { wasMe }));
  }

  /** Posts a decision. */
  async decide(verdict: string, claims: object = {}): Promise<void> {
    const { error } = await this.#page.decide(verdict, { falseAlarmsPerHour: 0.25, ...claims });
    if (error) throw new Error(`The decision of ${this.userId} was refused with ${error}.`);
  }

  /** Makes a sensitive request with a proof. */
  async sendSensitiveRequest(verdict: string, reason: string): Promise<void> {
    const headers = { "stillyou-proof": this.#page.signProof(verdict, { reason }) };
    await this.#deployment.stillYou.requireOwner(this.#createRequest("pay", { method: "POST", headers }));
  }

  #createRequest(path: string, init?: RequestInit): Request {
    const request = new Request(`${ORIGIN}/${path}`, init);
    const { userId } = this;
    const identity = {
      userId,
      sessionId: `${userId} ${this.#sessionNumber}`,
      authenticatedAtMs: this.#authenticatedAtMs,
    };
    request.headers.set("x-identity", encodeURIComponent(JSON.stringify(identity)));
    return request;
  }
}

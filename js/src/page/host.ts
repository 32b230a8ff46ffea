import type { Options } from "../types.ts";
import { type DeviceKey, loadDeviceKey, signMessage } from "./device-key.ts";
import { loadRecord, saveRecord } from "./device-record.ts";
import { requestEndorsement } from "./endorsement.ts";
import { yieldToMain } from "./yield.ts";

const TIMEOUT_MS = 15_000;

/** A page's `keepalive` requests share 64 KiB, and the app has its own to send. */
const MAX_KEEPALIVE_BYTES = 40_000;

/** The parts of the backend's responses that the script reads. See `docs/protocol.md`. */
export interface BackendResponse {
  epoch?: string | null;
  observe?: boolean;
  stepUpUrl?: string | null;
  proofCookie?: string;
  endorseUrl?: string;
  allowed?: boolean;
  export?: unknown;
  error?: string;
  message?: string;
}

/** A request of the Rust client. */
export interface ClientRequest {
  path: string;
  tab: string;
  nonce: string;
  /** Without claims there is no message. */
  claims: object | null;
  cachedHash: string | null;
}

/** The asynchronous browser APIs, for the driver in `src/browser/driver.rs`, which calls these methods by name. */
export class Host {
  /** The latest response that described the session. */
  session: BackendResponse | undefined;
  readonly #endpoint: string;
  readonly #fetch: NonNullable<Options["fetch"]>;
  #key: DeviceKey | undefined;
  #sequence = 0;

  constructor(endpoint: string, fetch: NonNullable<Options["fetch"]>) {
    this.#endpoint = endpoint;
    this.#fetch = fetch;
  }

  get device(): number {
    return this.#key?.device ?? 0;
  }

  get isKeyStored(): boolean {
    return this.#key?.isStored ?? true;
  }

  async loadRecord(): Promise<Uint8Array | undefined> {
    const [bytes] = await Promise.all([loadRecord().catch(() => undefined), this.#key ?? this.#loadKey()]);
    return bytes;
  }

  saveRecord = saveRecord;

  /** The request's message as a compact JWS. It is empty if the request has no claims. */
  async sign({ path, tab, nonce, claims }: ClientRequest): Promise<string> {
    if (!claims || !this.#key) return "";
    const payload = { origin, nonce, tab, seq: ++this.#sequence, ...claims };
    return signMessage(this.#key, path === "check" ? "proof" : path, payload);
  }

  /** Sends the request, and resolves with the response's JSON. `query` is the app's, for a check. */
  async send(request: ClientRequest, query = ""): Promise<BackendResponse> {
    // Storage may have been cleared since the last binding, and another tab may have created a key.
    if (request.path === "bind") await this.#loadKey();
    const thumbprint = this.#key?.thumbprint ?? "";
    if (request.cachedHash !== null) query = `?key=${thumbprint}&profile=${request.cachedHash}`;
    let response = await this.#exchange(request, query);
    const endorsement = response.endorseUrl && (await requestEndorsement(response.endorseUrl, thumbprint));
    if (endorsement)
      response = await this.#exchange({ ...request, claims: { ...request.claims, endorsement } }, query);
    if ("epoch" in response) this.session = response;
    return response;
  }

  async #loadKey(): Promise<void> {
    this.#key = await loadDeviceKey(this.#key?.pair);
  }

  async #exchange(request: ClientRequest, query: string): Promise<BackendResponse> {
    const { path } = request;
    const send = (init?: RequestInit) =>
      this.#fetch(`${this.#endpoint}/${path}${query}`, {
        method: "GET",
        credentials: "include",
        cache: "no-store",
        signal: AbortSignal.timeout(TIMEOUT_MS),
        ...init,
      });
    if (path === "session") return (await send()).json();

    const message = await this.sign(request);
    // Encoding a profile has made this task long enough.
    if (path === "profile") await yieldToMain();
    const keepalive = (path === "decision" || path === "profile") && message.length < MAX_KEEPALIVE_BYTES;
    const post = (type: string, body: string) =>
      send({ method: "POST", keepalive, headers: { "Content-Type": type }, body });
    const response = await post("application/json", JSON.stringify({ message }));
    // An app's own JSON parser may refuse a large profile before the endpoint sees it.
    return (response.status === 413 ? await post("application/jose", message) : response).json();
  }
}

/** The page's side of docs/protocol.md, written apart from both the server and the engine. */

import { generateKeyPairSync, type KeyObject, randomBytes, sign, type webcrypto } from "node:crypto";
import { crc32 } from "node:zlib";
import { calculateJwkThumbprint } from "jose";

/** The origin of the app's pages. */
export const ORIGIN = "https://app.example";

/** An answer's fields, with its HTTP status as `http`. */
export interface Reply {
  http: number;
  error?: string;
  message?: string;
  nonce?: string;
  hash?: string | null;
  profile?: string | null;
  [field: string]: unknown;
}

/** Sends a request to a path under the endpoint, with the session's cookie. */
export type Send = (path: string, init?: RequestInit) => Promise<Response>;

/** A browser's key. */
export interface Device {
  privateKey: KeyObject;
  jwk: webcrypto.JsonWebKey;
}

/** Makes a key, as a browser does on its first visit. */
export function createDevice(): Device {
  const { privateKey, publicKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  return { privateKey, jwk: publicKey.export({ format: "jwk" }) };
}

/** The RFC 7638 thumbprint of a device's key. */
export const getDeviceId = ({ jwk }: Device) => calculateJwkThumbprint(jwk);

/** JSON as one part of a compact JWS. */
export const encodeJson = (json: unknown) => Buffer.from(JSON.stringify(json)).toString("base64url");

/** Puts a body in a profile's envelope. */
export function createProfile(body: string | Uint8Array, version = 1): Buffer {
  const head = Buffer.concat([Buffer.from("SYPR"), Buffer.of(version), Buffer.from(body)]);
  const checksum = Buffer.alloc(4);
  checksum.writeUInt32LE(crc32(head));
  return Buffer.concat([head, checksum]);
}

/** The body of a profile as an answer gives it. */
export function getProfileBody(profile: string | null | undefined): string {
  return Buffer.from(profile ?? "", "base64url")
    .subarray(5, -4)
    .toString();
}

/** One tab. It follows the nonce and the profile's hash from answer to answer. */
export class Page {
  readonly device: Device;
  nonce = "";
  hash: string | null = null;
  readonly #send: Send;
  readonly #origin: string;
  readonly #tab = randomBytes(9).toString("base64url");
  #seq = 0;

  constructor(send: Send, device = createDevice(), origin = ORIGIN) {
    this.#send = send;
    this.device = device;
    this.#origin = origin;
  }

  /** Another tab of the same browser. */
  openTab(): Page {
    return new Page(this.#send, this.device, this.#origin);
  }

  sign(kind: string, claims: object = {}, header: object = {}): string {
    const input = [
      encodeJson({ alg: "ES256", typ: `stillyou-${kind}+jwt`, jwk: this.device.jwk, ...header }),
      encodeJson({ origin: this.#origin, nonce: this.nonce, tab: this.#tab, seq: ++this.#seq, ...claims }),
    ].join(".");
    const signature = sign("sha256", Buffer.from(input), {
      key: this.device.privateKey,
      dsaEncoding: "ieee-p1363",
    });
    return `${input}.${signature.toString("base64url")}`;
  }

  signDecision(verdict: string, claims: object = {}, header: object = {}): string {
    return this.sign(
      "decision",
      { verdict, profile: this.hash, suspicion: 0.5, presses: 40, strokes: 0, ...claims },
      header,
    );
  }

  signProof(verdict = "owner", claims: object = {}): string {
    return this.signDecision(verdict, claims, { typ: "stillyou-proof+jwt" });
  }

  async request(route: string, init?: RequestInit): Promise<Reply> {
    const response = await this.#send(route, init);
    const reply: Reply = { ...(await response.json()), http: response.status };
    this.nonce = reply.nonce ?? this.nonce;
    if (reply.hash !== undefined) this.hash = reply.hash;
    return reply;
  }

  post(route: string, body: string, headers: Record<string, string> = {}): Promise<Reply> {
    const defaults = { origin: this.#origin, "content-type": "application/jose" };
    return this.request(route, { method: "POST", body, headers: { ...defaults, ...headers } });
  }

  getSession(): Promise<Reply> {
    return this.request("session");
  }

  async bind(claims: object = {}): Promise<Reply> {
    await this.getSession();
    return this.post("bind", this.sign("bind", claims));
  }

  decide(verdict: string, claims: object = {}): Promise<Reply> {
    return this.post("decision", this.signDecision(verdict, claims));
  }

  answer(wasMe: boolean): Promise<Reply> {
    return this.post("answer", this.sign("answer", { wasMe }));
  }

  upload(profile: Buffer, claims: object = {}): Promise<Reply> {
    return this.post(
      "profile",
      this.sign("profile", { base: this.hash, data: profile.toString("base64url"), ...claims }),
    );
  }

  postRequest(kind: "export" | "delete"): Promise<Reply> {
    return this.post(kind, this.sign(kind));
  }
}

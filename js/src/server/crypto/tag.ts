import { hash } from "node:crypto";

/** An opaque name for `parts`. It uses no secret, so it survives a rotation. */
export function createTag(...parts: (string | number)[]): string {
  return hash("sha256", JSON.stringify(parts), "base64url").slice(0, 22);
}

/** The RFC 7638 thumbprint of the P-256 public key with these coordinates. */
export function getThumbprint(x: string, y: string): string {
  return hash("sha256", JSON.stringify({ crv: "P-256", kty: "EC", x, y }), "base64url");
}

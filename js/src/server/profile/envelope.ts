import { crc32 } from "node:zlib";
import { PROFILE_BYTES } from "../limits.ts";
import { Refusal } from "../refusal.ts";

const MAGIC = Buffer.from("SYPR");
const LATEST_VERSION = 2;
const CHECKSUM_BYTES = 4;

/** Refuses a profile that is too large, truncated, damaged or newer. Only the engine reads its body. */
export function validateEnvelope(profile: Buffer): void {
  if (profile.length > PROFILE_BYTES) throw new Refusal("too_large");
  if (!profile.subarray(0, MAGIC.length).equals(MAGIC)) {
    throw new Refusal("corrupt_profile", `This is not a profile: it does not begin with ${MAGIC}.`);
  }
  // A later format may be checked in another way, so the version comes before the checksum.
  const version = profile[MAGIC.length] ?? 0;
  if (version > LATEST_VERSION) throw new Refusal("newer_profile");
  const end = profile.length - CHECKSUM_BYTES;
  if (version === 0 || end <= MAGIC.length || crc32(profile.subarray(0, end)) !== profile.readUInt32LE(end)) {
    throw new Refusal("corrupt_profile");
  }
}

import { createCipheriv, createDecipheriv, createHash, randomBytes } from "node:crypto";
import { OptionsError } from "../../runtime/errors.ts";
import type { LatLng } from "../../runtime/values/place.ts";

/** What is remembered of a trigger that has fired. */
export interface Firing {
  /** When it may fire again, in milliseconds since 1970. */
  readonly until?: number;
  /** Where it fired, if it counts distance from there. */
  readonly at?: LatLng;
}

/** By the `idOf` a trigger, or of a place that was read up on. */
export type Fired = Map<string, Firing>;

/** So many entries fit the longest `state` that is accepted. */
export const MOST_REMEMBERED = 500;

const CIPHER = "aes-256-gcm";
const IV_BYTES = 12;
const TAG_BYTES = 16;

export const idOf = (...parts: unknown[]): string =>
  createHash("sha256").update(JSON.stringify(parts)).digest("base64url").slice(0, 10);

export const keyFrom = (secret: string): Buffer => createHash("sha256").update(`suggestion state 1 ${secret}`).digest();

/** Encrypted as well as signed, because it holds positions and may end up in a log. */
export function seal(fired: Fired, key: Buffer): string {
  const iv = randomBytes(IV_BYTES);
  const cipher = createCipheriv(CIPHER, key, iv);
  const body = Buffer.concat([cipher.update(JSON.stringify([...fired])), cipher.final()]);
  return Buffer.concat([iv, cipher.getAuthTag(), body]).toString("base64url");
}

export function unseal(state: string, key: Buffer): Fired {
  const refusal = "state: was not made by this server, or was changed. Send the last reply's `state`, or none.";
  const bytes = Buffer.from(state, "base64url");
  // Decoding passes over stray characters.
  if (bytes.toString("base64url") !== state) throw new OptionsError(refusal);
  try {
    const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, IV_BYTES), { authTagLength: TAG_BYTES });
    decipher.setAuthTag(bytes.subarray(IV_BYTES, IV_BYTES + TAG_BYTES));
    const body = Buffer.concat([decipher.update(bytes.subarray(IV_BYTES + TAG_BYTES)), decipher.final()]);
    return new Map(JSON.parse(body.toString()));
  } catch {
    throw new OptionsError(refusal);
  }
}

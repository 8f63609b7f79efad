import { createHash, timingSafeEqual } from "node:crypto";
import { z } from "zod";
import type { Engine } from "../../engine/index.ts";
import { describeIssues } from "../../options.ts";
import { OptionsError } from "../../runtime/errors.ts";
import { HttpError } from "./http-error.ts";
import { type KeyLimits, keyLimitsSchema, Quota } from "./quota.ts";

/** A bearer key with only the rights that it names. */
export interface ApiKey {
  /** Stands for the key in logs. Keys with one name share their counts, as an old and a new one should. */
  readonly name: string;
  /** The key itself. Give this or `sha256`. */
  readonly key?: string;
  /** The key's SHA-256, in hex. */
  readonly sha256?: string;
  /** Whether it may change saved programs and examples. */
  readonly canChange?: boolean;
  /** The sources that it may query. */
  readonly sources?: readonly string[] | "all";
  readonly limits?: KeyLimits;
}

/** Who sent a request, and what their key allows. */
export interface Caller {
  readonly name?: string;
  readonly canChange: boolean;
  /** Set only when some source is hidden from the key. */
  readonly sources?: readonly string[];
  readonly quota?: Quota;
}

const token = z.string().regex(/^[!-~]+$/, "must be ASCII without spaces, and not empty");
const keySchema = z
  .strictObject({
    name: z.string().regex(/^[\p{L}\p{N}_.@-]{1,64}$/u, "must be up to 64 letters, digits and _ . @ -"),
    key: token.optional(),
    sha256: z.hash("sha256", { error: "must be 64 hex digits" }).optional(),
    canChange: z.boolean().optional(),
    sources: z.union([z.array(z.string()), z.literal("all")], 'must be a list of names, or "all"').optional(),
    limits: keyLimitsSchema.optional(),
  })
  .refine(({ key, sha256 }) => (key === undefined) !== (sha256 === undefined), "needs one of `key` and `sha256`");

const digestOf = (key: string): Buffer => createHash("sha256").update(key).digest();

function checked(given: string | ApiKey, position: number): ApiKey {
  const key =
    typeof given === "string" ? { name: `key-${position}`, key: given, canChange: true, sources: "all" } : given;
  const { data, error } = keySchema.safeParse(key);
  if (!data) throw new OptionsError(`API key ${position}: ${describeIssues(error, "it")}`);
  return data;
}

function callerOf({ name, canChange = false, sources = [], limits }: ApiKey, { host }: Engine): Caller {
  if (sources === "all" && !limits) return { name, canChange };
  if (!host) throw new OptionsError("A key with rights or limits of its own needs an engine from createEngine.");
  const quota = limits && new Quota(name, limits, host);
  if (sources === "all") return { name, canChange, quota };
  const unknown = sources.find((source) => !host.sourceNames.includes(source));
  if (unknown !== undefined)
    throw new OptionsError(`The API key ${name} names a source that is not set up: ${unknown}.`);
  const seesAll = host.sourceNames.every((source) => sources.includes(source));
  return { name, canChange, quota, sources: seesAll ? undefined : sources };
}

export class Keys {
  readonly #known: readonly { readonly digest: Buffer; readonly caller: Caller }[];

  constructor(given: readonly (string | ApiKey)[], engine: Engine) {
    const holders = new Map<string, string>();
    this.#known = given.flatMap((each, index) => {
      if (given.indexOf(each) < index) return [];
      const key = checked(each, index + 1);
      const digest = key.key === undefined ? Buffer.from(key.sha256 ?? "", "hex") : digestOf(key.key);
      const twin = holders.get(digest.toString("hex"));
      if (twin) throw new OptionsError(`The API keys ${twin} and ${key.name} are the same key.`);
      holders.set(digest.toString("hex"), key.name);
      return { digest, caller: callerOf(key, engine) };
    });
  }

  get areSeveral(): boolean {
    return new Set(this.#known.map(({ caller }) => caller.name)).size > 1;
  }

  get haveRestrictions(): boolean {
    return this.#known.some(({ caller }) => caller.quota || caller.sources);
  }

  get haveLimits(): boolean {
    return this.#known.some(({ caller }) => caller.quota);
  }

  /** Every key is compared, by a digest of one length, so that the time tells nothing about any of them. */
  identify(authorization: string | undefined): Caller {
    if (this.#known.length === 0) return { canChange: true };
    const offered = /^Bearer +(\S+) *$/i.exec(authorization ?? "")?.[1];
    const digest = digestOf(offered ?? "");
    const [match] = this.#known.filter((known) => timingSafeEqual(known.digest, digest));
    if (match && offered) return match.caller;
    const message = "Send a valid key as `Authorization: Bearer KEY`.";
    throw new HttpError(401, "unauthorized", message, { "www-authenticate": "Bearer" });
  }
}

import type { Access, RunOptions } from "../options.ts";
import { RightsError } from "../runtime/errors.ts";

type Call<Options, Output> = (text: string, options?: Options) => Promise<Output>;

/** The rights that a call ran under. */
interface Grant {
  readonly access?: Access;
  /** They came with the call. Those of the async context may belong to whichever request started it. */
  readonly isExplicit: boolean;
}

const REMEDY = "The engine's wrapper must pass on `access` or `signal`.";

/** The same for every request with one key. */
const keyOf = ({ payer, sources }: Access): string => JSON.stringify([payer?.account, sources]);

/** A part of a Result that a shallow copy keeps, so that a wrapper may change the rest. */
const identityOf = (output: object): object =>
  Object(
    Reflect.get(output, "usage") ?? Reflect.get(output, "diagnostics") ?? Reflect.get(output, "suggestions") ?? output,
  );

/** Finds a call's rights on the engine's side of a wrapper, and checks what comes back on the server's side. */
export class Rights {
  readonly #ofSignal = new WeakMap<AbortSignal, Access>();
  readonly #ofOutput = new WeakMap<object, Grant>();
  /** The calls that are inside a wrapper, and have not yet reached the engine. */
  readonly #onTheWay = new Set<{ readonly text: string; readonly access: Access }>();
  readonly #ambient: () => Access | undefined;

  /** `ambient` gives the rights in the async context, which only keys with hidden sources or limits have. */
  constructor(ambient: () => Access | undefined) {
    this.#ambient = ambient;
  }

  /** Runs `call` with the rights from its option, else its signal, else its text or the context, and notes them on what it gives. */
  grant<Options extends RunOptions, Output extends object>(call: Call<Options, Output>): Call<Options, Output> {
    return async (text, options) => {
      const explicit = options?.access ?? (options?.signal && this.#ofSignal.get(options.signal));
      const grant = { access: this.#arrive(text, explicit), isExplicit: explicit !== undefined };
      const noted = <T extends object>(output: T): T => {
        this.#ofOutput.set(identityOf(output), grant);
        return output;
      };
      if (!grant.access) return noted(await call(text, options));
      const listener = options?.onEvent;
      const onEvent: RunOptions["onEvent"] =
        typeof listener === "function" ? (event) => listener(noted(event)) : listener;
      return noted(await call(text, { ...options, access: grant.access, onEvent } as Options));
    };
  }

  /** Withholds the Result and the events of a wrapped `call` unless they were made under its caller's rights. */
  guard<Options extends RunOptions, Output extends object>(call: Call<Options, Output>): Call<Options, Output> {
    return async (text, options) => {
      const { access, signal, onEvent: listener } = options ?? {};
      if (!access) return call(text, options);
      if (signal) this.#ofSignal.set(signal, access);
      const isRestricted = this.#ambient() !== undefined;
      const mayHave = (output: object): boolean => allows(access, isRestricted, this.#ofOutput.get(identityOf(output)));
      const onEvent: RunOptions["onEvent"] = listener && ((event) => void (mayHave(event) && listener(event)));
      const entry = { text, access };
      this.#onTheWay.add(entry);
      let output: Output;
      try {
        output = await call(text, { ...options, onEvent } as Options);
      } finally {
        this.#onTheWay.delete(entry);
      }
      if (mayHave(output)) return output;
      throw new RightsError(`A reply was withheld, because it was not made under its key's rights. ${REMEDY}`);
    };
  }

  /** A queue may start a call in any request's context, so one that comes with no rights is looked up by its text. */
  #arrive(text: string, explicit: Access | undefined): Access | undefined {
    const ambient = this.#ambient();
    const same = [...this.#onTheWay].filter((each) => (explicit ? each.access === explicit : each.text === text));
    if (new Set(same.map(({ access }) => keyOf(access))).size > 1)
      throw new RightsError(`A call was refused, because it could be that of several keys. ${REMEDY}`);
    const own = same.find(({ access }) => access === ambient) ?? same[0];
    if (own) this.#onTheWay.delete(own);
    return explicit ?? own?.access ?? ambient;
  }
}

function allows(access: Access, isRestricted: boolean, grant: Grant | undefined): boolean {
  const { sources } = access;
  // The wrapper made it, from sources unknown.
  if (!grant) return sources === undefined;
  if (!grant.access) return !isRestricted;
  if (!grant.isExplicit) return keyOf(grant.access) === keyOf(access);
  // A cache may share one request's Result with any key that sees as much.
  return !sources || grant.access.sources?.every((source) => sources.includes(source)) === true;
}

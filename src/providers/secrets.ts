import { OptionsError } from "../runtime/errors.ts";
import { redact } from "../runtime/results/redact.ts";
import type { Settings } from "./settings.ts";

/** By how a name ends, so that `author`, `keyword` and `sort_key` are left alone: hiding their values would spoil replies. */
const CREDENTIAL_NAME =
  /(auth|authorization|(?<!(sort|order|group|partition)[_-]?)key|token|secret|password|passwd|cookie|signature)$/i;

/** Fills `{env:NAME}` in what the operator wrote, and remembers every value that must never be shown. */
export class Secrets {
  readonly #settings: Settings;
  readonly #found = new Set<string>();

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  get all(): string[] {
    return [...this.#found];
  }

  /** For a service's error text. JSON's escapes are undone first, since `k\/y` gives away `k/y`. */
  hide(text: string): string {
    const plain = text.replace(/\\(?:u[\da-fA-F]{4}|["\\/])/g, (escaped) => JSON.parse(`"${escaped}"`));
    return redact(plain, this.all);
  }

  #setting(name: string): string {
    const value = Object.hasOwn(this.#settings, name) ? this.#settings[name] : undefined;
    if (value === undefined) throw new OptionsError(`${name} is not set.`);
    this.#found.add(value);
    return value;
  }

  fill(text: string, encode: (value: string) => string = String): string {
    return text.replace(/\{env:(\w+)\}/g, (_, name: string) => {
      const encoded = encode(this.#setting(name));
      this.#found.add(encoded);
      return encoded;
    });
  }

  /** A key that is written out, as in `Authorization: Bearer abc`, is told by the name that it goes under. */
  noteIfCredential(name: string, value: string): void {
    if (CREDENTIAL_NAME.test(name)) this.#found.add(value.replace(/^[A-Za-z]+ +(?=\S+$)/, ""));
  }
}

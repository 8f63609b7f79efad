import { distance } from "fastest-levenshtein";
import { foldName, foldWords } from "../../kit/text.ts";

/** What one name is taken for among others. */
export interface Likeness {
  /** One name is a match. Several are equally likely, so none is. */
  readonly candidates: readonly string[];
  /** Whether they differ only in case, accents, punctuation or the order of their words. */
  readonly isSure: boolean;
}

const TITLES = /^(mr|mrs|ms|dr|prof|the|and|inc|ltd|llc|plc|co|corp|corporation|company|limited|gmbh|kk)$/;
const JAPANESE_TITLES = /株式会社|有限会社|合同会社|[(（][株有][)）]|[㈱㈲]|(様|殿|御中)$/g;
const LETTERS_FOR_A_SLIP = 5;
const LETTERS_FOR_TWO_SLIPS = 12;
const MAX_COMPARISONS = 3_000_000;

const inOrder = (name: string): string => foldWords(name).split(" ").sort().join(" ");
const withoutTitles = (name: string): string =>
  foldWords(name.replace(JAPANESE_TITLES, " "))
    .split(" ")
    .filter((word) => word !== "" && !TITLES.test(word))
    .sort()
    .join(" ");
/** Room 12 is not room 13, nor is 1-23 12-3. */
const digitsOf = (name: string): string => name.normalize("NFKC").match(/\d+/g)?.join() ?? "";

/** From the strictest. The last one alone leaves room for doubt. */
const FORMS = [(name: string) => name, (name: string) => name.toLowerCase(), foldName, inOrder, withoutTitles];

function indexBy(names: readonly string[], keysOf: (name: string) => readonly string[]): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const name of names) for (const key of keysOf(name)) if (!index.get(key)?.push(name)) index.set(key, [name]);
  return index;
}

/** One slip leaves a name's start or its end as it was. */
const endsOf = (name: string): string[] => [`^${name.slice(0, 2)}`, `${name.slice(-2)}$`];

/** Finds names among others, as a person would who knows that both lists were typed by hand. */
export class NameMatcher {
  readonly #byForm: readonly Map<string, string[]>[];
  readonly #byEnd: Map<string, string[]>;
  #comparisons = 0;

  constructor(names: readonly string[]) {
    this.#byForm = FORMS.map((form) => indexBy(names, (name) => [form(name)]));
    this.#byEnd = indexBy([...(this.#byForm.at(-1)?.keys() ?? [])], endsOf);
  }

  /** Whether so many names were compared that misspellings are no longer looked for. */
  get isSpent(): boolean {
    return this.#comparisons > MAX_COMPARISONS;
  }

  find(name: string): Likeness | undefined {
    const digits = digitsOf(name);
    const fitting = (names: readonly string[] = []): string[] => names.filter((other) => digitsOf(other) === digits);
    for (const [index, form] of FORMS.entries()) {
      const key = form(name);
      const candidates = key ? fitting(this.#byForm[index]?.get(key)) : [];
      if (candidates.length > 0) return { candidates, isSure: form !== withoutTitles };
    }
    const bare = withoutTitles(name);
    const most = bare.length >= LETTERS_FOR_TWO_SLIPS ? 2 : Number(bare.length >= LETTERS_FOR_A_SLIP);
    if (most === 0 || this.isSpent) return undefined;
    const others = new Set(endsOf(bare).flatMap((end) => this.#byEnd.get(end) ?? []));
    this.#comparisons += others.size;
    const near = [...others].filter(
      (other) => Math.abs(other.length - bare.length) <= most && distance(bare, other) <= most,
    );
    for (let slips = 1; slips <= most; slips++) {
      const nearest = near.filter((other) => distance(bare, other) === slips);
      const candidates = fitting(nearest.flatMap((other) => this.#byForm.at(-1)?.get(other) ?? []));
      if (candidates.length > 0) return { candidates, isSure: false };
    }
    return undefined;
  }
}

import type { Services } from "../runtime/executing/run.ts";
import type { Example } from "../runtime/steps/step.ts";
import { Table } from "../runtime/values/table.ts";
import type { Value } from "../runtime/values/value.ts";
import { shapeOf } from "./question-shape.ts";
import { topicOf } from "./step-index.ts";
import { searchTerms } from "./words.ts";

const INVENTED_SOURCE = "example_db";

const termsOf = (text: string): string[] => searchTerms(topicOf(text)).filter((term) => !term.includes(" "));

/** The examples that come with Stepline's own steps. Unlike a caller's, they are about invented data. */
export class BuiltInExamples {
  /** By program: the words that call for an example with a specialized step, and nothing for any other. */
  readonly #cues = new Map<string, readonly string[] | undefined>();

  constructor({ registry, addedSteps }: Services) {
    const steps = [...registry.values()].map(({ step }) => step).filter(({ name }) => !addedSteps?.has(name));
    const outside = steps
      .filter(({ needs, uses, specialized }) => specialized || needs?.length || uses?.length)
      .map(({ name }) => `=${name}(`);
    const examples = steps.flatMap(({ examples = [] }) => examples);
    const goesOutside = ({ program }: Example): boolean => outside.some((call) => program.includes(call));
    const aboutTables = examples.filter((example) => (example.tables || example.sources) && !goesOutside(example));
    const tableTerms = new Set(aboutTables.flatMap(({ question }) => termsOf(question)));
    for (const example of examples) {
      const called = outside.filter((call) => example.program.includes(call));
      const terms = termsOf([shapeOf(example), ...called].join(" ")).filter((term) => !tableTerms.has(term));
      const cues = called.length > 0 ? terms : undefined;
      this.#cues.set(example.program, cues);
    }
  }

  has({ program }: Example): boolean {
    return this.#cues.has(program);
  }

  /**
   * For a question with data at hand. An example with a specialized step, as for maps or the web, passes only if the two
   * share a word that neither the user's columns nor questions about tables have, such as "nearest".
   */
  filterFor(question: string, variables: ReadonlyMap<string, Value>): (example: Example) => boolean {
    const names = [...variables].flatMap(([name, value]) => (value instanceof Table ? [name, ...value.handles] : []));
    const own = new Set(termsOf(names.join(" ")));
    const asked = new Set(termsOf(question).filter((term) => !own.has(term)));
    return ({ program }) => this.#cues.get(program)?.some((term) => asked.has(term)) ?? true;
  }
}

/** An example whose tables and sources cannot be taken for the caller's. */
export function withInventedNames(example: Example, variables: ReadonlyMap<string, Value>): Example {
  let { program } = example;
  const tables = Object.entries(example.tables ?? {}).map(([name, headers]) => {
    if (name === "PREVIOUS" || !variables.has(name)) return [name, headers];
    program = program.replace(new RegExp(`(?<![\\w'])${name}(?![\\w'])`, "g"), `OTHER_${name}`);
    return [`OTHER_${name}`, headers];
  });
  const sources = Object.entries(example.sources ?? {}).map(([name, own]) => {
    program = program.replaceAll(`source=${JSON.stringify(name)}`, `source="${INVENTED_SOURCE}"`);
    return [INVENTED_SOURCE, own];
  });
  return { ...example, program, tables: Object.fromEntries(tables), sources: Object.fromEntries(sources) };
}

import { LRUCache } from "lru-cache";
import { childrenOf, type Expression } from "../../parser/syntax-tree.ts";
import type { CheckedLine } from "../../runtime/checking/checker.ts";
import { PLAIN_NUMBERS, positionsOf } from "./find-slots.ts";
import type { Literal } from "./literals.ts";
import { type Derived, type Template, wordsIn } from "./template.ts";
import { quantitiesIn } from "./wording.ts";

const MOST_NAMESPACES = 200;
const MOST_TEMPLATES_EACH = 200;

/** Words that say nothing about whose question it was: SQL's own, and the usual names for what it works out. */
const COMMON_WORDS = new Set(
  `select from where group by order having limit as asc desc and or not in is null like ilike between distinct case when
  then else end true false count sum avg min max median round abs coalesce total average mean n row_no name address lat
  lng price distance_m minutes nearest_m nearest_name nearest_minutes nearby_count now today tomorrow 合計 平均 件数`.split(
    /\s+/,
  ),
);

/**
 * Whether a template may serve other callers. Whatever its program still spells out must be something that the next
 * caller will have given too: the question's fixed words, or the names of the tables and their columns.
 */
export function holdsNothingPrivate({ template, kept }: Derived, variables: readonly string[]): boolean {
  const frame = template.frame.join("\n");
  const said = quantitiesIn(frame);
  const names = [...variables, ...Object.entries(template.tables).flat(2)].map((name) => name.toLowerCase());
  const isSaid = (word: string): boolean => positionsOf(word, frame).length > 0;
  const isKnown = (word: string): boolean => COMMON_WORDS.has(word) || names.includes(word) || isSaid(word);
  const isShared = (literal: Literal): boolean => {
    if (literal.type === "places") return true; // Its names are literals too.
    if (literal.type === "text") {
      // As a value, even "Max" or "Office" can only have come from the caller's rows.
      const isValue = literal.role === "cell" || literal.role === "place" || (literal.inSql && literal.role === "free");
      return literal.role === "keyword" || wordsIn(literal.value).every(isValue ? isSaid : isKnown);
    }
    const { value } = literal;
    return PLAIN_NUMBERS.has(value) || said.some((number) => number.value === value || number.length?.metres === value);
  };
  // A number that the program has no use for is most likely a condition that the model dropped.
  const isUsed = ({ value, length }: (typeof said)[number]): boolean =>
    kept.some((literal) => literal.value === value || literal.value === length?.metres);
  return kept.every(isShared) && said.every(isUsed) && !/--|\/\*/.test(template.program);
}

/**
 * Whether a program finds its answer in the tables. A model sees their first rows, and may simply write down a verdict,
 * a row's position or a column of values, which would be wrong for the next caller's rows and tell of this one's.
 */
export function worksFromTables(lines: readonly CheckedLine[], tables: readonly string[]): boolean {
  const picksRow = (node: Expression): boolean =>
    node.kind === "index" || (node.kind === "text" && /row_no/i.test(node.value)) || childrenOf(node).some(picksRow);
  const fromTables = new Set(tables);
  for (const { call, uses, reads } of lines) {
    if (call.arguments.some(({ name, value }) => name === "rows" || name === "values" || picksRow(value))) return false;
    // SQL is given every table, whether or not it names one.
    const named = reads.filter((name) => call.arguments.some(({ value }) => mentions(value, name)));
    if ([...uses, ...named].some((name) => fromTables.has(name))) fromTables.add(call.variable);
  }
  return fromTables.has(lines.at(-1)?.call.variable ?? "");
}

function mentions(node: Expression, name: string): boolean {
  return node.kind === "text" && positionsOf(name.toLowerCase(), node.value.toLowerCase()).length > 0;
}

/** The templates learned so far, by namespace. Those used longest ago make room for new ones. */
export class LearnedTemplates {
  readonly #namespaces = new LRUCache<string, LRUCache<string, Template>>({ max: MOST_NAMESPACES });

  add(namespace: string | undefined, template: Template): void {
    const templates = this.#namespaces.get(namespace ?? "") ?? new LRUCache({ max: MOST_TEMPLATES_EACH });
    this.#namespaces.set(namespace ?? "", templates.set(shapeOf(template), template));
  }

  delete(namespace: string | undefined, template: Template): void {
    this.#namespaces.get(namespace ?? "")?.delete(shapeOf(template));
  }

  touch(namespace: string | undefined, template: Template): void {
    this.#namespaces.get(namespace ?? "")?.get(shapeOf(template));
  }

  all(namespace: string | undefined): Template[] {
    return [...(this.#namespaces.get(namespace ?? "")?.values() ?? [])];
  }
}

function shapeOf({ frame, slots, tables }: Template): string {
  return JSON.stringify([frame, slots, tables]);
}

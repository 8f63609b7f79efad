import type { z } from "zod";
import { choice, oneOf, optional, type Pattern, rule, sequence } from "../../prompts/grammar-notation.ts";
import { topicOf } from "../../prompts/step-index.ts";
import { type Parameter, type Shape, type Signature, shapeOf } from "../../runtime/steps/signature.ts";
import type { ArgumentRole } from "../../runtime/steps/step.ts";
import { Table } from "../../runtime/values/table.ts";
import { isRecord, type Value } from "../../runtime/values/value.ts";
import { firstFilled } from "./columns.ts";
import { anyOf, type Filling, NOTHING, needed, quoted } from "./job-arguments.ts";
import { isKind, jobOf, roleOf, takesPlaces } from "./jobs.ts";
import { isPlainText, segmentsOf } from "./mentions.ts";
import type { Input, Progress } from "./progress.ts";
import { pointsIn, type Reading } from "./reading.ts";

const OPERATOR = choice(..."+ - * / % > < ==".split(" ").map((mark) => ` ${mark} `));

/** A small model that is let write on will, so every repetition here has an end. */
const upTo = (times: number, ...items: Pattern[]): Pattern =>
  times > 0 ? optional(...items, upTo(times - 1, ...items)) : "";
const listOf = (item: Pattern): Pattern => sequence("[", item, upTo(7, ", ", item), "]");
const literal = (text: string): string => `"${text}"`;

/** The question's words, each with whether a name may begin with it. */
function wordsOf({ question, rest }: Reading): { segment: string; mayBegin: boolean }[] {
  return segmentsOf(question).flatMap(({ segment, index, isWordLike = false }) => {
    const isTopic = topicOf(segment) !== "" && rest[index] !== " " && !/^\p{Script=Hiragana}+$/u.test(segment);
    return isPlainText(segment) ? { segment, mayBegin: isWordLike && isTopic } : [];
  });
}

/** The rules that arguments refer to. `span` is any run of the question's words. */
export function sharedRules(reading: Reading): [string, Pattern][] {
  const segments = wordsOf(reading);
  const rests = segments.map(({ segment }, at): [string, Pattern] => {
    const next = at + 1 < segments.length ? rule(`span_${at + 1}`) : "";
    return [`span_${at}`, sequence(segment, next && optional(next))];
  });
  const starts = segments.flatMap(({ mayBegin }, at) => (mayBegin ? rule(`span_${at}`) : []));
  return [
    ["TEXT", sequence('"', oneOf('[^"\\\\\\r\\n{}]{1,120}'), '"')],
    ["QUERY", sequence('"', oneOf('[^"\\\\\\r\\n]{1,600}'), '"')],
    ["NUMBER", sequence(optional("-"), oneOf("[0-9]{1,12}"), optional(".", oneOf("[0-9]{1,6}")))],
    ...(starts.length > 0 ? [["span", sequence('"', choice(...starts), '"')] as [string, Pattern]] : []),
    ...rests,
  ];
}

/** The arguments of any step, from what the question holds and the variables that exist. */
export class PlainArguments {
  readonly #progress: Progress;
  readonly #signature: Signature;
  readonly #input: Input | undefined;
  /** The caller's variables other than tables, and `PREVIOUS`. */
  readonly #variables: ReadonlyMap<string, Value>;

  constructor(
    progress: Progress,
    signature: Signature,
    input: Input | undefined,
    variables: ReadonlyMap<string, Value>,
  ) {
    this.#progress = progress;
    this.#signature = signature;
    this.#input = input;
    this.#variables = variables;
  }

  of(parameter: Parameter): Filling {
    const role = roleOf(this.#signature, parameter);
    if (takesPlaces(parameter) || role === "place" || role === "area") return this.#place(parameter, role);
    if (parameter.kind === "number") return { pattern: this.#number(parameter) };
    return { pattern: this.#value(parameter, role) };
  }

  #place({ kind, orHere }: Parameter, role: ArgumentRole | undefined): Filling {
    const { reading, reference, anchor } = this.#progress;
    const job = jobOf(this.#signature);
    if (reference !== undefined && !anchor) return role === "place" ? needed(literal(reference)) : NOTHING;
    const singles = reading.places
      .map(({ value }) => value)
      .filter((name) => name !== reference)
      .map(literal);
    const listed = reading.listed.map(literal);
    const list = (names: readonly string[]): string[] =>
      names.length > 1 && kind !== "place" ? [`[${names.join(", ")}]`] : [];
    if (role === "area")
      return {
        pattern:
          !reading.measures && !this.#input && singles.length > (listed.length > 0 ? 0 : 1)
            ? anyOf(singles)
            : undefined,
      };
    const previous = this.#variables.get("PREVIOUS");
    const earlier =
      previous instanceof Table || isRecord(previous ?? null)
        ? [sequence("PREVIOUS", optional("[", oneOf("[0-9]"), "]"))]
        : [];
    const spans = wordsOf(reading).some(({ mayBegin }) => mayBegin) ? [rule("span")] : [];
    const unknown = reading.isFromHere && listed.length + singles.length === 0 ? ["GPS"] : spans;
    const known = [...singles, ...listed];
    if (job === "measure" && orHere) {
      const hasOthers = this.#input !== undefined || known.length > 1;
      const origins = hasOthers
        ? firstFilled(singles, reading.isFromHere || reading.ranking ? [] : listed.slice(0, 1))
        : [];
      return origins.length > 0 ? needed(anyOf(origins)) : { pattern: anyOf(earlier) };
    }
    if (job === "measure") {
      const isAmong = singles.length === 0 && !reading.isFromHere && !reading.ranking;
      return needed(
        anyOf(
          firstFilled<Pattern>(list(isAmong ? listed.slice(1) : listed), isAmong ? listed.slice(1) : singles, [
            ...earlier,
            ...spans,
          ]),
        ),
      );
    }
    if (job === "locate") {
      if (pointsIn(reading.question).length > 0 && !reading.maps) return needed(undefined);
      return needed(
        anyOf(
          firstFilled<Pattern>(
            list(listed),
            [...singles, ...list(singles)],
            reading.isFromHere ? [] : [...spans, ...spans.map(listOf)],
          ),
        ),
      );
    }
    const isHere = orHere && !(known.length === 0 && reading.isFromHere);
    return { pattern: anyOf([...list(listed), ...known, ...earlier, ...unknown, ...(isHere ? ["GPS"] : [])]) };
  }

  #number({ name, required }: Parameter): Pattern | undefined {
    const { numbers, bounds, ranking } = this.#progress.reading;
    const isLength = name.endsWith("_m");
    const said = [
      ...numbers.map(({ value, length }) => (isLength ? length?.metres : value)),
      ...bounds.map(({ value, metres }) => (isLength ? metres : value)),
      isLength ? undefined : ranking?.limit,
    ];
    const known = [...new Set(said.filter((value) => typeof value === "number"))].map(String);
    return anyOf([
      ...known,
      ...this.#named((value) => typeof value === "number"),
      ...(required ? [rule("NUMBER")] : []),
    ]);
  }

  #named(test: (value: Value) => boolean): string[] {
    return [...this.#variables].flatMap(([name, value]) => (value !== null && test(value) ? name : []));
  }

  /** The cells of the input's first row, or its fields. */
  #parts(): string[] {
    const { name, value = null } = this.#input ?? {};
    if (value instanceof Table) return value.handles.map((handle) => `${name}[0].${handle}`);
    if (isRecord(value)) return Object.keys(value).flatMap((key) => (/^[a-z_]\w*$/.test(key) ? `${name}.${key}` : []));
    return name ? [name] : [];
  }

  #value(shape: Shape, role: ArgumentRole | undefined): Pattern | undefined {
    const { reading, unused } = this.#progress;
    const value = this.#input?.value;
    switch (shape.kind) {
      case "table":
        return this.#input && anyOf([...unused.keys()].filter((name) => name !== this.#input?.name));
      case "boolean":
        return choice("True", "False");
      case "choice":
        return anyOf((shape.choices ?? []).filter(isPlainText).map(literal));
      case "number":
        return rule("NUMBER");
      case "sql":
      case "sql_list":
      case "raw":
        return rule("QUERY");
      case "wording":
        return undefined;
      case "expression":
        return quoted(this.#expression());
      case "list": {
        const item = this.#value(shapeOf((shape.inner as z.ZodArray<z.ZodType>).element), role);
        return item && listOf(item);
      }
    }
    if (role === "column") return value instanceof Table ? quoted(anyOf(value.handles)) : undefined;
    if (isKind(role)) return anyOf(firstFilled<Pattern>(reading.kinds.map(literal), [rule("TEXT")]));
    if (role === "url") return anyOf((reading.question.match(/https?:\/\/[!#-[\]-z~]*[\w/=]/g) ?? []).map(literal));
    if (shape.kind === "text") return choice(rule("TEXT"), ...this.#named((each) => typeof each === "string"));
    return choice(rule("TEXT"), rule("NUMBER"), ...this.#named(() => true));
  }

  #expression(): Pattern {
    const input = this.#input?.value instanceof Table ? [`len(${this.#input.name})`] : [];
    const atom = choice(
      rule("NUMBER"),
      ...input,
      ...this.#parts(),
      ...this.#named((value) => typeof value === "number"),
    );
    const operand = choice(atom, sequence("(", atom, OPERATOR, atom, upTo(2, OPERATOR, atom), ")"));
    return sequence(operand, upTo(4, OPERATOR, operand));
  }

  /** The input in the form that an argument takes it, if it can. */
  holding(parameter: Parameter): Pattern | undefined {
    if (!this.#input) return undefined;
    const { name, value } = this.#input;
    const role = roleOf(this.#signature, parameter);
    const hasRows = value instanceof Table || isRecord(value);
    if (parameter.kind === "table") return hasRows ? name : undefined;
    if (takesPlaces(parameter)) return hasRows && !(parameter.orHere && jobOf(this.#signature)) ? name : undefined;
    if (parameter.kind === "expression") return quoted(this.#expression());
    if (parameter.kind === "any" || parameter.kind === "other")
      return role === undefined || role === "place" ? name : undefined;
    const isPlain = (parameter.kind === "text" && !role) || parameter.kind === "number";
    // A job's other arguments come from the question.
    return isPlain && parameter.required && !(value instanceof Table) ? anyOf(this.#parts()) : undefined;
  }
}

import type { z } from "zod";
import type { Grammar } from "../runtime/model/model.ts";
import { type Shape, type Signature, shapeOf } from "../runtime/steps/signature.ts";
import { type ArgumentTree, argumentList, argumentTree } from "./argument-lists.ts";
import {
  choice,
  many,
  oneOf,
  optional,
  type Pattern,
  rule,
  sequence,
  some,
  toGbnf,
  toLark,
} from "./grammar-notation.ts";
import { LOOK } from "./guidance.ts";

/** The variables that a line may refer to. */
export interface Vocabulary {
  readonly tables: readonly string[];
  readonly others: readonly string[];
}

/** What the `stepwise` planner's model writes when no line is left. */
export const END = "END";

/** The characters themselves, since llguidance reads no `\u` escape in GBNF. The gap is that of the surrogates. */
const LETTERS = "\u00c0-\ud7a3\uf900-\uffdc";
const digits = some(oneOf("[0-9]"));
const escaped = sequence("\\", oneOf("[^\\r\\n]"));
const listOf = (item: Pattern): Pattern => sequence("[", item, many(", ", item), "]");

const TERMINALS: readonly [string, Pattern][] = [
  ["TEXT", sequence('"', some(choice(oneOf('[^"\\\\\\r\\n]'), escaped)), '"')],
  ["INNER_TEXT", sequence("'", many(oneOf("[^'\"\\\\\\r\\n]")), "'")],
  ["NUMBER", sequence(optional("-"), digits, optional(".", digits))],
  ["FIELD", sequence(".", oneOf(`[a-z_${LETTERS}]`), many(oneOf(`[a-z0-9_${LETTERS}]`)))],
  ["FUNCTION", choice("len", "abs", "round", "min", "max", "sum")],
  ["INDEX", sequence("[", optional("-"), digits, "]")],
  [
    "OPERATOR",
    choice(..."+ - * / // % ** == != < <= > >= in and or xor".split(" ").map((mark) => ` ${mark} `), " not in "),
  ],
];

/** Writes the grammars that hold a model to the offered steps, their arguments and the variables in reach. */
export class GrammarWriter {
  readonly #steps: readonly (readonly [Signature, ArgumentTree])[];

  constructor(offered: readonly Signature[]) {
    this.#steps = offered.map((signature) => [signature, argumentTree(signature)]);
  }

  /** A whole program whose lines have the given names, in order. */
  program(vocabulary: Vocabulary, names: readonly string[]): Grammar {
    const exact = new Map<string, Pattern>([["start", rule("line_0")], ...TERMINALS]);
    for (const [index, name] of names.entries()) {
      const { open, last } = this.#calls(exact, index, {
        ...vocabulary,
        tables: [...vocabulary.tables, ...names.slice(0, index)],
      });
      // A model that ends its last line with a newline must still be free to stop.
      const next = index + 1 < names.length ? [optional("\n", optional(choice(rule(`line_${index + 1}`), LOOK)))] : [];
      exact.set(`line_${index}`, sequence(`${name}=`, choice(...open.map((call) => sequence(call, ...next)), ...last)));
    }
    // Hosted servers limit a Lark grammar's size, so there every line shares one set of rules.
    const compact = new Map<string, Pattern>(TERMINALS);
    const { open, last } = this.#calls(compact, 0, { ...vocabulary, tables: [...vocabulary.tables, ...names] });
    compact.set("line", sequence(choice(...names), "=", choice(...open, ...last)));
    compact.set("start", sequence(rule("line"), many("\n", rule("line")), optional("\n", optional(LOOK))));
    return { gbnf: toGbnf(exact), lark: toLark(compact) };
  }

  /** One line of the given name, or the word that ends the program. */
  nextLine(vocabulary: Vocabulary, name: string, mayEnd: boolean): Grammar {
    const rules = new Map<string, Pattern>(TERMINALS);
    const { open, last } = this.#calls(rules, 0, vocabulary);
    rules.set("start", choice(sequence(`${name}=`, choice(...open, ...last)), ...(mayEnd ? [END] : [])));
    return { gbnf: toGbnf(rules), lark: toLark(rules) };
  }

  /** Adds one line's rules. Returns the calls that another line may follow, and those that end a program. */
  #calls(rules: Map<string, Pattern>, line: number, vocabulary: Vocabulary): { open: Pattern[]; last: Pattern[] } {
    const values = new ValuePatterns(rules, line, vocabulary);
    const group = (name: string, ends: boolean): Pattern[] => {
      const calls = this.#steps.flatMap(([{ step }, tree]) => {
        const args = Boolean(step.last) === ends ? argumentList(tree, (parameter) => values.of(parameter)) : undefined;
        if (args === undefined) return [];
        const needsArgument = args !== "" && !(typeof args === "object" && args.kind === "repeat");
        return sequence(`${step.name}(`, args, needsArgument ? values.condition : "", ")");
      });
      if (calls.length === 0) return [];
      rules.set(`${name}_${line}`, choice(...calls));
      return [rule(`${name}_${line}`)];
    };
    return { open: group("call", false), last: group("last_call", true) };
  }
}

/** The patterns of values, for one line. */
class ValuePatterns {
  readonly condition: Pattern;
  readonly #table: Pattern | undefined;
  readonly #reference: Pattern;
  readonly #text: Pattern;
  readonly #number: Pattern;
  readonly #place: Pattern;
  readonly #any: Pattern;
  readonly #expression: Pattern;

  constructor(rules: Map<string, Pattern>, line: number, { tables, others }: Vocabulary) {
    const define = (name: string, pattern: Pattern): Pattern => {
      rules.set(`${name}_${line}`, pattern);
      return rule(`${name}_${line}`);
    };
    const [text, number] = [rule("TEXT"), rule("NUMBER")];
    const path = sequence(optional(rule("INDEX")), optional(rule("FIELD"), optional(rule("INDEX"))));
    const reference = define("reference", sequence(choice(...tables, ...others), path));
    this.#reference = reference;
    this.#table = tables.length > 0 ? define("table", sequence(choice(...tables), optional(rule("INDEX")))) : undefined;
    const otherwise = optional(" if ", rule(`clause_${line}`), " else ", rule(`text_${line}`));
    this.#text = define("text", choice(sequence(text, otherwise), reference));
    this.#number = define("number", choice(number, reference));
    this.#place = define("place", choice(this.#text, listOf(this.#text)));
    const single = define("single", choice(text, number, reference, "True", "False"));
    this.#any = define("any", choice(single, listOf(single)));

    const expression = rule(`expression_${line}`);
    const atoms = [number, rule("INNER_TEXT"), reference, sequence("{", reference, "}"), "True", "False", "None"];
    const operand = define(
      "operand",
      choice(...atoms, sequence(optional(rule("FUNCTION")), "(", expression, many(", ", expression), ")")),
    );
    const chain = sequence(operand, many(rule("OPERATOR"), operand));
    const clause = define("clause", sequence(optional("not "), chain, many(choice(" and not ", " or not "), chain)));
    define("expression", sequence(clause, optional(" if ", clause, " else ", expression)));
    this.#expression = define("quoted", choice(sequence('"', expression, '"'), expression));
    this.condition = define("condition", optional(", only_if=", this.#expression));
  }

  of(shape: Shape): Pattern | undefined {
    switch (shape.kind) {
      case "table":
        return this.#table;
      case "sql":
      case "raw":
        return rule("TEXT");
      case "sql_list":
        return choice(rule("TEXT"), listOf(rule("TEXT")));
      case "text":
      case "wording":
        return this.#text;
      case "number":
        return this.#number;
      case "boolean":
        return choice("True", "False", this.#reference);
      case "choice":
        return choice(...(shape.choices ?? []).map((option) => JSON.stringify(option)));
      case "place":
      case "places":
        return this.#place;
      case "expression":
        return this.#expression;
      case "list": {
        const item = this.of(shapeOf((shape.inner as z.ZodArray<z.ZodType>).element));
        return item && choice(listOf(item), item);
      }
      default:
        return this.#any;
    }
  }
}

import type { Expression } from "../../parser/syntax-tree.ts";
import type { FinishedLine } from "../executing/outcome.ts";
import { handleOf } from "../values/handles.ts";
import { Table } from "../values/table.ts";
import { columnMeaning } from "./columns.ts";
import { lineageOf } from "./lineage.ts";
import type { Meaning } from "./meaning.ts";

const PLAIN: Meaning = { kind: "plain" };
/** The difference of two years, or of two latitudes, is only a number. */
const ADDS_UP: readonly Meaning["kind"][] = [
  "metres",
  "kilometres",
  "minutes",
  "money",
  "percent",
  "fraction",
  "plain",
];

const TRAVEL: readonly Meaning["kind"][] = ["metres", "kilometres", "minutes"];

/** There and back is twice the minutes, while sixty times them would be seconds. */
const isFewTimes = (node: Expression): boolean => node.kind === "constant" && Number(node.value) < 10;

/** The meaning of an expression in a line: that of the column that it comes from. By default, of the line's one value. */
export function expressionMeaning(finished: FinishedLine | undefined, given?: Expression): Meaning {
  const isValue = (kind: string | undefined): boolean => kind === "expression" || kind === "any";
  const passesOn = finished?.line.signature.step.acceptsSkipped;
  const node =
    given ??
    (passesOn ? finished.line.arguments.find(({ parameter }) => isValue(parameter?.kind))?.expression : undefined);
  if (!finished || !node) return PLAIN;
  const of = (child: Expression | undefined): Meaning => (child ? expressionMeaning(finished, child) : PLAIN);
  switch (node.kind) {
    case "name": {
      const { value, source } = finished.outcome.inputs?.get(node.name) ?? {};
      const [only, another] = value instanceof Table ? value.handles : [];
      return only && !another ? columnMeaning(only, lineageOf(finished)) : expressionMeaning(source);
    }
    case "field":
      return columnMeaning(handleOf(node.name), lineageOf(finished));
    case "index":
      return node.index.kind === "text"
        ? columnMeaning(handleOf(node.index.value), lineageOf(finished))
        : of(node.target);
    case "function":
      return node.name === "len" ? PLAIN : of(node.items[0]);
    case "unary":
      return of(node.operand);
    case "conditional":
      return of(node.ifTrue);
    case "binary": {
      const [left, right] = [of(node.left), of(node.right)];
      const isPlain = ({ kind, unit }: Meaning): boolean => kind === "plain" && !unit;
      const known = isPlain(left) ? right : left;
      if (node.operator === "or") return known;
      if (node.operator === "+" || node.operator === "-") return ADDS_UP.includes(known.kind) ? known : PLAIN;
      // A price for two is still money, but metres over 1,000 are no longer metres.
      const isScaled =
        (node.operator === "*" && (isPlain(left) || isPlain(right))) || (node.operator === "/" && isPlain(right));
      const isRepeated =
        node.operator === "*" && [node.left, node.right].some(isFewTimes) && TRAVEL.includes(known.kind);
      return (isScaled && known.kind === "money") || isRepeated ? known : PLAIN;
    }
    default:
      return PLAIN;
  }
}

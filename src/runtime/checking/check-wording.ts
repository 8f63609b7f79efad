import type { Diagnostic } from "../../parser/diagnostic.ts";
import { childrenOf, type Expression } from "../../parser/syntax-tree.ts";
import { columnsIn, FORMAT, fieldsIn } from "../../parser/template.ts";
import { hasColumn, type Inference } from "./known.ts";
import { suggest } from "./suggest.ts";

const MOST_FIELDS = 500;
const SYNTAX_HINT = "Write it like {A[0].name}, {len(A)} or {'yes' if A[0].open else 'no'}. A brace is {{.";
const FORMAT_HINT = "A format is .1f, %, short, a currency such as JPY, time, date, or a table's columns.";

/** Checks the placeholders of text for people. Their faults point at the text. */
export function checkWording(wording: Expression, inference: Inference, report: (fault: Diagnostic) => void): void {
  const { at } = wording;
  const pointAtText = (node: Expression): void => {
    Object.assign(node.at, at);
    childrenOf(node).forEach(pointAtText);
  };
  const fields = fieldsIn(wording);
  if (fields.length > MOST_FIELDS) {
    report({ code: "syntax", message: `The text may have at most ${MOST_FIELDS} placeholders.`, ...at });
    return;
  }
  // A plain reference is seen twice: in its text, and as a placeholder.
  const found = new Set<string>();
  const once = inference.reportingTo((fault) => {
    if (!found.has(fault.message)) report(fault);
    found.add(fault.message);
  });
  once.infer(wording);
  for (const { source, expression, format } of fields) {
    if (!expression) {
      report({ code: "syntax", message: `The placeholder {${source}} cannot be read.`, hint: SYNTAX_HINT, ...at });
      continue;
    }
    pointAtText(expression);
    const { type, columns } = once.infer(expression);
    if (FORMAT.test(format)) continue;
    if ((type && type !== "table" && type !== "record") || /[%.<>]/.test(format))
      report({ code: "syntax", message: `{${source}} has an unknown format.`, hint: FORMAT_HINT, ...at });
    else
      for (const name of columnsIn(format).filter((column) => columns && !hasColumn(columns, column))) {
        const hint = suggest(name, columns ?? []);
        report({ code: "unknown_column", message: `There is no column \`${name}\`.`, hint, ...at });
      }
  }
}

import { suggest } from "../../runtime/checking/suggest.ts";
import type { StepError } from "../../runtime/errors.ts";
import type { NamedTables } from "../../runtime/sql.ts";
import type { Table } from "../../runtime/values/table.ts";
import { columnFault, MissingTable, sqlFault } from "../../sql/faults.ts";
import type { Fault } from "./protocol.ts";

const LONGEST_MESSAGE = 300;
const HINTS: readonly [RegExp, string][] = [
  [
    /Cannot (compare|mix) values of type.*VARCHAR|'(sum|avg|round|abs|[-+*/])\(.*VARCHAR/,
    "The column holds text: read its number with num(column), or its date with date_of(column).",
  ],
  [
    /'~~\*?\((?!VARCHAR)/,
    "LIKE works on text: compare a number with =, and a date with year(column) or month(column).",
  ],
  [/Could not convert string|invalid date field/i, "Write numbers as plain digits, and dates as '2026-04-01'."],
];

/** DuckDB's complaint in a few words that a person, or a model repairing its program, can act on. */
export function explainFault({ fault, missingTable }: Fault, used: readonly Table[], offered: NamedTables): StepError {
  const variables = Object.keys(offered).filter((name) => !name.startsWith("#"));
  if (missingTable !== undefined) return new MissingTable(missingTable, suggest(missingTable, variables));
  const column =
    /(?:Referenced column|does not have a column named) "?([^"\n]+?)"?(?: not found| was not found|\n|$)/.exec(
      fault,
    )?.[1];
  if (column !== undefined) {
    const hint = suggest(column, new Set(used.flatMap((table) => table.handles))) ?? "";
    return columnFault(`There is no column \`${column}\`; text goes in single quotes. ${hint}`.trim());
  }
  const hint = HINTS.find(([pattern]) => pattern.test(fault))?.[1];
  // The rest quotes the query as it was rewritten, which its author would not recognise.
  const [first = ""] = fault.replace(/^Failed to [^:\n]*: /, "").split(/\n| You might need/);
  return sqlFault(`${first.slice(0, LONGEST_MESSAGE)} ${hint ?? ""}`.trim());
}

import { childrenOf, type Expression } from "../../parser/syntax-tree.ts";
import type { CheckedLine } from "../checking/checker.ts";
import type { FinishedLine } from "../executing/outcome.ts";
import { Table } from "../values/table.ts";

/** A line and those that its value depends on, each before its own inputs. */
export function lineageOf(last: FinishedLine | undefined): FinishedLine[] {
  const seen = new Map<object, FinishedLine>();
  const visit = (finished: FinishedLine | undefined): void => {
    if (!finished || seen.has(finished.outcome)) return;
    seen.set(finished.outcome, finished);
    for (const { source } of finished.outcome.inputs?.values() ?? []) visit(source);
  };
  visit(last);
  return [...seen.values()];
}

/** The line that made a value, past those that only passed it on, and inside a saved program. */
export function makerOf(finished: FinishedLine | undefined): FinishedLine | undefined {
  const earlier = finished?.outcome.passedOn ?? finished?.outcome.notes?.inner;
  return earlier ? makerOf(earlier) : finished;
}

export function tablesReadBy({ outcome }: FinishedLine): Table[] {
  return [...(outcome.inputs?.values() ?? [])].flatMap(({ value }) => (value instanceof Table ? value : []));
}

function textsIn(node: Expression): string[] {
  return node.kind === "text" ? [node.value] : childrenOf(node).flatMap(textsIn);
}

/** The texts written in a line's arguments: its SQL, or the others. */
export function textsOf(line: CheckedLine, which: "sql" | "plain"): string[] {
  return line.arguments.flatMap(({ parameter, expression }) => {
    const isSql = parameter?.kind === "sql" || parameter?.kind === "sql_list";
    return isSql === (which === "sql") ? textsIn(expression) : [];
  });
}

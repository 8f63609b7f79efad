import type { Example } from "../runtime/steps/step.ts";
import { foldCase } from "../text/fold.ts";

/**
 * A table example's question without its own columns and cells. What carries over to another table is "how many" or
 * "the most", and a shared word such as "team" or "year" would only bring up the wrong kind of program.
 */
export function shapeOf({ question, program, tables = {} }: Example): string {
  const headers = Object.values(tables).flat();
  if (headers.length === 0) return question;
  const cells = [...program.matchAll(/'%?([^'%]+)%?'/g)].map(([, cell = ""]) => cell);
  const own = [...headers, ...cells]
    .map((text) => foldCase(text).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"))
    .filter(Boolean);
  const pattern = new RegExp(
    `(?<![a-z])(?:${own.toSorted((a, b) => b.length - a.length).join("|")}|\\d+)s?(?![a-z])`,
    "g",
  );
  return foldCase(question).replace(pattern, " ");
}

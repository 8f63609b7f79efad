import type { CheckedLine } from "../../runtime/checking/checker.ts";

/** The last line, those that it depends on, and those that write or stop. The rest led nowhere. */
export function neededLines(lines: readonly CheckedLine[]): CheckedLine[] {
  const wanted = new Set<string>();
  const needed: CheckedLine[] = [];
  for (const line of lines.toReversed()) {
    const { writes, stops, binds = [] } = line.signature.step;
    // A step need not set all that it binds, so an earlier line that sets the same stays wanted.
    const isUsed = wanted.delete(line.call.variable) || binds.some((name) => wanted.has(name));
    if (!isUsed && !writes && !stops && needed.length > 0) continue;
    needed.unshift(line);
    for (const name of [...line.uses, ...line.reads, ...line.conditionUses]) wanted.add(name);
  }
  return needed;
}

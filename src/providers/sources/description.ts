import type { SourceColumn, SourceTable } from "../../runtime/catalogue.ts";
import { type Dialect, written } from "../../sql/dialects.ts";
import type { ColumnFacts } from "./driver.ts";

export interface DescribedTable extends SourceTable {
  readonly path: readonly string[];
  readonly partsNeeded: number;
  /** The columns' own names, in order. */
  readonly columnNames: readonly string[];
}

/** Whether one of the operator's patterns, such as `orders`, `hr.*` or `sales_*`, names this table. */
export function matches(pattern: string, path: readonly string[]): boolean {
  const parts = pattern.trim().split(".");
  const tail = path.slice(-parts.length);
  return parts.every((part, index) => {
    const source = part.replace(/[^*\w]/g, (mark) => (/[\\^$+?()[\]{}|]/.test(mark) ? `\\${mark}` : mark));
    return index < tail.length && new RegExp(`^${source.replaceAll("*", ".*")}$`, "is").test(tail[index] ?? "");
  });
}

/** The table that the database would take a name in a query to mean. */
export function resolve(
  reference: readonly string[],
  tables: readonly DescribedTable[],
  dialect: Dialect,
): DescribedTable | undefined {
  return tables.find(
    ({ path, partsNeeded }) =>
      reference.length >= partsNeeded &&
      reference.length <= path.length &&
      path.slice(-reference.length).every((part, index) => dialect.fold(part, true) === reference[index]),
  );
}

/** Groups columns into tables. A foreign key to a table that is not among them is left out, and so is its name. */
export function describeTables(facts: readonly ColumnFacts[], dialect: Dialect): DescribedTable[] {
  const keyOf = (path: readonly string[]): string => dialect.fold(path.join("\0"), true);
  const groups = new Map<string, [ColumnFacts, ...ColumnFacts[]]>();
  for (const column of facts) {
    const group = groups.get(keyOf(column.path));
    if (group) group.push(column);
    else groups.set(keyOf(column.path), [column]);
  }
  const tableName = ({ path, partsNeeded }: ColumnFacts): string =>
    path
      .slice(-partsNeeded)
      .map((part) => written(part, dialect))
      .join(".");

  function columnOf({ name, type, comment, isKey, references }: ColumnFacts): SourceColumn {
    const others = references && groups.get(keyOf(references.path));
    const wanted = references?.column?.toLowerCase();
    const target = others?.find((other) => (wanted ? other.name.toLowerCase() === wanted : other.isKey));
    return {
      name: written(name, dialect),
      type,
      ...(comment && { comment }),
      ...(isKey && { isKey }),
      ...(target && { references: { table: tableName(target), column: written(target.name, dialect) } }),
    };
  }

  return [...groups.values()].map((columns) => ({
    name: tableName(columns[0]),
    comment: columns[0].tableComment || undefined,
    columns: columns.map(columnOf),
    path: columns[0].path,
    partsNeeded: columns[0].partsNeeded,
    columnNames: columns.map(({ name }) => name),
  }));
}

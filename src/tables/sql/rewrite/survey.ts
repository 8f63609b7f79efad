import type { DuckDBConnection } from "@duckdb/node-api";
import type { Cell } from "../../../runtime/values/table.ts";
import { quoteName, quoteText } from "../../../sql/dialects.ts";
import { decimalsOf, MOST_DECIMALS } from "../../../text/decimals.ts";
import { DATE_ORDERS, readDate } from "../../cells/read-date.ts";
import { type BoundTable, type Doubt, ORDER, type Query } from "../protocol.ts";
import { argumentsOf, columnOf, functionOf, nodesOf, type TreeNode } from "../syntax-tree.ts";
import { ARITHMETIC } from "./decimals.ts";
import { type Facts, type Field, hasOffset, type Relation } from "./facts.ts";

/** A date whose day and month could be either way round. */
export const NUMERIC_DATE = String.raw`\b\d\d?[-/.] ?\d\d?[-/.] ?(?:\d{4}|\d\d)\b`;
const CELLS_SEEN = 50;
const DATES_SEEN = 50_000;

/** Finds out what the columns that a query names hold. A large table is scanned only for what the query does with it. */
export async function survey(
  connection: DuckDBConnection,
  { tables, hidden }: Query,
  nodes: readonly TreeNode[],
  doubts: Doubt[],
): Promise<Map<string, Relation>> {
  const namesUnder = (isRoot: (node: TreeNode) => unknown): Set<string | undefined> =>
    new Set(nodesOf(nodes.filter(isRoot)).map(columnOf));
  const named = new Set(nodes.map(columnOf));
  // These may compare times that the query never names.
  const hasUnnamed = nodes.some(
    (node) => node.class === "STAR" || node.using_columns?.length || node.ref_type === "NATURAL",
  );
  const hasArithmetic = nodes.some((node) => ARITHMETIC.test(functionOf(node)));
  const computed = namesUnder(
    (node) => ARITHMETIC.test(functionOf(node)) || (hasArithmetic && node.class && node.alias),
  );
  const dated = new Set(
    nodes.flatMap((node) => (functionOf(node) === "date_of" ? argumentsOf(node).map(columnOf) : [])),
  );

  const relations = new Map<string, Relation>();
  for (const { name: table, columns, source, head = [] } of tables) {
    const fields: Field[] = [];
    for (const [index, { handle, type, unit }] of columns.entries()) {
      const name = handle.toLowerCase();
      const isStored = typeof source === "string";
      const isSeen = named.has(name) || (hasUnnamed && (type === "text" || type === "timestamp"));
      const cells = isSeen ? (isStored ? head : source).flatMap((row) => row[index] ?? []) : undefined;
      const [column, from] = [quoteName(handle), quoteName(table)];
      let facts = cells ? factsOfCells(type, cells, isStored) : {};
      if (isStored && type === "number")
        facts = computed.has(name) ? await scanNumbers(connection, column, from, facts.decimals) : {};
      if (type === "text" && dated.has(name))
        facts = { ...facts, dateOrder: await scanDates(connection, handle, from, doubts) };
      fields.push({ name, facts: { ...facts, unit, origins: [{ table, handle, type }] } });
    }
    if (hidden.rowNo) fields.push({ name: "row_no", facts: { decimals: 0 } });
    if (hidden.order) fields.push({ name: ORDER, facts: {} });
    relations.set(table.toLowerCase(), { fields });
  }
  return relations;
}

function factsOfCells(type: BoundTable["columns"][number]["type"], cells: readonly Cell[], isStored: boolean): Facts {
  if (type === "integer") return { decimals: 0 };
  // A column with a number too long for a double is a DECIMAL.
  if (type === "number")
    return cells.every((cell) => typeof cell === "number") ? { decimals: decimalsOf(cells), isFloat: true } : {};
  if (type === "date") return { time: "typed" };
  if (type === "timestamp") return { time: cells.some(hasOffset) ? "offset" : "typed" };
  if (type !== "text") return {};
  if (cells.length === 0) return isStored ? { time: "unseen" } : {};
  const seen = cells.slice(0, CELLS_SEEN);
  return seen.filter(hasOffset).length * 2 >= seen.length ? { time: "offset" } : {};
}

async function scanNumbers(
  connection: DuckDBConnection,
  column: string,
  from: string,
  fewest: number | undefined,
): Promise<Facts> {
  const shape = await connection.prepare(`SELECT ${column} FROM ${from}`);
  if (String(shape.columnType(0)) !== "DOUBLE") return {};
  if (fewest === undefined) return { isFloat: true };
  const tests = Array.from({ length: MOST_DECIMALS - fewest + 1 }, (_, extra) => fewest + extra).map(
    (places) => `WHEN round(${column} * 1e${places}) / 1e${places} = ${column} THEN ${places}`,
  );
  const found = await connection.runAndReadAll(
    `SELECT max(CASE ${tests.join(" ")} ELSE ${MOST_DECIMALS + 1} END) FROM ${from} WHERE ${column} IS NOT NULL`,
  );
  const decimals = Number(found.value(0, 0));
  return { decimals: decimals > MOST_DECIMALS ? undefined : decimals, isFloat: true };
}

/** 03/05/2024 is in March if another cell of its column is 03/20/2024. */
async function scanDates(
  connection: DuckDBConnection,
  handle: string,
  from: string,
  doubts: Doubt[],
): Promise<Facts["dateOrder"]> {
  const found = await connection.runAndReadAll(
    `SELECT DISTINCT regexp_extract(${quoteName(handle)}, ${quoteText(NUMERIC_DATE)}) COLLATE C FROM ${from} ORDER BY 1 LIMIT ${DATES_SEEN}`,
  );
  const dates = found
    .getRows()
    .map(([text]) => String(text))
    .filter((text) => DATE_ORDERS.some((order) => readDate(text, order)));
  const open = dates.find((text) => !readDate(text));
  if (open === undefined) return undefined;
  const orders = DATE_ORDERS.filter((order) => dates.every((text) => readDate(text, order)));
  if (orders.length === 1) return orders[0];
  doubts.push({ code: "ambiguous_date", column: handle, cells: [open] });
  return undefined;
}

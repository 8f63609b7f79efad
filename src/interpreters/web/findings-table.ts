import type { CallContext } from "../../kit/steps.ts";
import { readPlainNumber } from "../../kit/text.ts";
import { type Cell, handleOf, metresBetween, Table } from "../../kit/values.ts";
import { type CrawlRequest, type Finding, someOf } from "./finding.ts";
import { wordsOf } from "./words.ts";

const SAME_PLACE_M = 200;
/** A number with no leading zero, which would make it a code, and perhaps a currency or a unit. */
const QUANTITY =
  /^([$€£¥]?)(-?(?!0\d)[\d,.]{1,15}) ?(km2?|m2?|ha|mi|sq mi|ft|acres|yen|円|人|平方キロメートル|メートル|%)?$/;
const SAME_UNIT = new Map([
  ["円", "yen"],
  ["¥", "yen"],
  ["メートル", "m"],
  ["平方キロメートル", "km2"],
]);

/** Two branches of a chain share a name and nothing else. */
function isElsewhere(a: Finding, b: Finding): boolean {
  if (a.point && b.point) return metresBetween(a.point, b.point) > SAME_PLACE_M;
  return a.sourceUrl === b.sourceUrl && Boolean(a.address && b.address) && a.address !== b.address;
}

/** One finding for each thing, the first `limit` of them. A later mention fills in what the first lacks. */
function merge(findings: readonly Finding[], limit: number): { rows: Finding[]; cut: boolean; disputed: string[] } {
  const rows: Finding[] = [];
  const positions = new Map<string, number[]>();
  const disputed: string[] = [];
  let cut = false;
  for (const finding of findings) {
    const key = wordsOf(finding.name).trim() || finding.name;
    const namesakes = positions.get(key) ?? [];
    const position = namesakes.find((index) => !isElsewhere(rows[index] ?? finding, finding)) ?? -1;
    const first = rows[position];
    if (first) {
      const values = first.values.map((value, index) => {
        const other = finding.values[index];
        if (value && other && wordsOf(value) !== wordsOf(other)) disputed.push(`${first.name}: ${other}`);
        return value ?? other;
      });
      rows[position] = {
        ...first,
        values,
        address: first.address ?? finding.address,
        point: first.point ?? finding.point,
      };
    } else if (rows.length < limit) positions.set(key, [...namesakes, rows.push(finding) - 1]);
    else cut = true;
  }
  return { rows, cut, disputed };
}

/** A field whose values are all numbers in one unit becomes numbers, so that it sorts and sums. */
function typed(field: string, values: readonly (string | undefined)[], context: CallContext): Cell[] {
  const units = new Set<string>();
  const numbers = values.map((value) => {
    if (value === undefined) return null;
    const [, currency = "", digits = "", unit = ""] = QUANTITY.exec(value.normalize("NFKC")) ?? [];
    units.add(SAME_UNIT.get(currency + unit) ?? currency + unit);
    return readPlainNumber(digits);
  });
  if (units.size > 1 || numbers.includes(undefined)) {
    const given = numbers.filter((number) => number !== null);
    if (given.filter((number) => number !== undefined).length * 2 > given.length)
      context.warn("field_is_text", `\`${field}\` is not all numbers in one unit, so it is text and sorts as text.`);
    return values.map((value) => value ?? null);
  }
  const [unit] = units;
  if (unit) context.warn("field_unit", `\`${field}\` is in ${unit}.`);
  return numbers.map((number) => number ?? null);
}

/** CRAWLER's result: `name`, `source_url`, the fields, and the address and coordinates where any page gave them. */
export function findingsTable(
  findings: readonly Finding[],
  request: CrawlRequest,
  limit: number,
  context: CallContext,
): Table {
  const { rows, cut, disputed } = merge(findings, limit);
  if (cut && request.max === undefined)
    context.warn("more_names", `Only the first ${limit} names were kept. Set \`max\` for more.`, { partial: true });
  // With `max=1` for "the second largest", a longer list means that the first may not be the one.
  else if (cut)
    context.warn("more_names", `More than ${limit} were found, and those that came first on the pages were kept.`);
  if (disputed.length > 0)
    context.warn("values_differ", `Where a name had several values the first was kept, and not ${someOf(disputed)}.`);

  const columns = new Map<string, readonly Cell[]>([
    ["name", rows.map(({ name }) => name)],
    ["source_url", rows.map(({ sourceUrl }) => sourceUrl)],
  ]);
  for (const [index, field] of request.fields.entries()) {
    const values = rows.map((row) => row.values[index]);
    if (rows.length > 0 && values.every((value) => value === undefined))
      context.warn("field_not_found", `No page gave \`${field}\`.`, { partial: true });
    columns.set(field, typed(field, values, context));
  }
  const position = {
    address: rows.map(({ address }) => address ?? null),
    lat: rows.map(({ point }) => point?.lat ?? null),
    lng: rows.map(({ point }) => point?.lng ?? null),
  };
  for (const [handle, cells] of Object.entries<readonly Cell[]>(position)) {
    if (cells.every((cell) => cell === null)) continue;
    const header = request.fields.find((field) => handleOf(field) === handle) ?? handle;
    const asked = columns.get(header);
    columns.set(
      header,
      cells.map((cell, row) => cell ?? asked?.[row] ?? null),
    );
  }
  const cells = [...columns.values()];
  return new Table(
    [...columns.keys()],
    rows.map((_, row) => cells.map((column) => column[row] ?? null)),
  );
}

import { messageOf, OptionsError } from "../../runtime/errors.ts";
import type { Json, RowRecord } from "../../runtime/values/table.ts";
import { chooseSheets } from "./choose-sheets.ts";
import { featuresOf, tableOfFeatures } from "./geojson.ts";
import { readInlineTable } from "./inline-table.ts";
import { findLayout, tableOf } from "./layout.ts";
import type { ReadOptions } from "./read-options.ts";
import { checkDepth, isList, isRecord, tableOfRecords } from "./records.ts";
import type { Sheet, TypedTable } from "./typed-table.ts";

const STRING_OR_UNSAFE_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.eE+-])(-?\d{16,}|NaN|-?Infinity)(?![\d.eE])/g;
const SEARCHED_LEVELS = 3;

/** `JSON.parse` would round an identifier of 16 digits or more, and refuse the NaN that Python writes. */
function parseExactly(text: string): Json {
  if (!/(?<![\d.])\d{16}|NaN|Infinity/.test(text)) return JSON.parse(text);
  return JSON.parse(text.replace(STRING_OR_UNSAFE_NUMBER, (token, digits) => (digits ? `"${digits}"` : token)));
}

function parse(text: string, isNamedLines: boolean): { value: Json; format: "JSON" | "JSON Lines" } {
  let fault: unknown;
  try {
    const value = parseExactly(text);
    return { value, format: "JSON" };
  } catch (error) {
    fault = error;
  }
  const value: Json[] = [];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    try {
      // GeoJSON sequences put a record separator before each line.
      if (line.trim()) value.push(parseExactly(line.replace("\x1e", "")));
    } catch (error) {
      if (value.length > 0 || isNamedLines)
        throw new OptionsError(`Line ${index + 1} is not valid JSON: ${messageOf(error)}`);
      const position = /position (\d+)/.exec(messageOf(fault))?.[1];
      const where = position ? `Line ${text.slice(0, Number(position)).split("\n").length}` : "The file";
      throw new OptionsError(`${where} is not valid JSON: ${messageOf(fault).replace(/\s+/g, " ")}`);
    }
  }
  return { value, format: "JSON Lines" };
}

function tableOfList(list: readonly Json[], options: ReadOptions): TypedTable {
  if (list.length > 0 && list.every(isList))
    return tableOf(
      findLayout(
        list.map((cells, index) => ({ number: index + 1, cells })),
        options.headerRow,
      ),
      options,
    );
  const items = list.filter((item) => item !== null);
  if (items.every(isRecord)) return tableOfRecords(items, options);
  if (!items.some(isRecord))
    return tableOfRecords(
      list.map((value) => ({ value })),
      options,
    );
  throw new OptionsError(
    `Item ${list.findIndex((item) => item !== null && !isRecord(item)) + 1} is not an object, as the others are.`,
  );
}

/** The lists of objects inside a wrapper such as `{"data": {"items": […]}}`. */
function listsIn(record: RowRecord, level = 1): { name: string; list: readonly Json[] }[] {
  return Object.entries(record).flatMap(([name, value]) => {
    if (isList(value)) return value.some((item) => isRecord(item) || isList(item)) ? [{ name, list: value }] : [];
    return isRecord(value) && level < SEARCHED_LEVELS ? listsIn(value, level + 1) : [];
  });
}

/** `{header, rows}`, an object of columns, an object of rows by key, or else one row. */
function tableOfObject(record: RowRecord, options: ReadOptions): TypedTable {
  const entries = Object.entries(record);
  const values = Object.values(record);
  const [first] = values;
  if (isList(first) && values.every((value) => isList(value) && value.length === first.length)) {
    const rows = first.map((_, row) => values.map((value) => (isList(value) ? (value[row] ?? null) : null)));
    return readInlineTable({ header: Object.keys(record), rows }, options);
  }
  if (entries.length > 1 && values.every(isRecord))
    return tableOfRecords(
      entries.map(([key, value]) => ({
        [values.some((row) => "key" in row) ? "_key" : "key"]: key,
        ...(isRecord(value) ? value : {}),
      })),
      options,
    );
  return tableOfRecords([record], options);
}

export function readJson(text: string, name: string, isNamedLines: boolean, options: ReadOptions): Sheet[] {
  const { value, format } = parse(text, isNamedLines);
  checkDepth(value);
  const features = featuresOf(value);
  if (features) return [{ ...tableOfFeatures(features, options), name, format: "GeoJSON" }];
  if (isList(value)) return [{ ...tableOfList(value, options), name, format }];
  if (!isRecord(value)) throw new OptionsError("The file holds one JSON value, not a table. Give a list of objects.");
  if (isNamedLines) return [{ ...tableOfRecords([value], options), name, format: "JSON Lines" }];
  if (value.type === "Topology") throw new OptionsError("This is TopoJSON. Convert it to GeoJSON.");

  const [header, rows] = [value.header ?? value.columns, value.rows ?? value.data];
  if (isList(header) && header.every((cell) => typeof cell === "string") && isList(rows) && rows.every(isList))
    return [{ ...readInlineTable({ header, rows }, options), name, format }];
  // The longest comes first, because the others tend to be links, credits or errors.
  const lists = listsIn(value).sort(
    (one, other) => Number(other.name === "data") - Number(one.name === "data") || other.list.length - one.list.length,
  );
  if (lists.length === 0) return [{ ...tableOfObject(value, options), name, format }];
  return chooseSheets(lists, options.sheet).map((found) => ({
    ...tableOfList(found.list, options),
    name: found.name,
    format,
  }));
}

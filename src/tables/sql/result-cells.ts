import {
  DuckDBDecimalValue,
  type DuckDBType,
  DuckDBTypeId,
  type DuckDBValue,
  type DuckDBValueConverter,
  JsonDuckDBValueConverter,
} from "@duckdb/node-api";
import type { Cell, ColumnType } from "../../runtime/values/table.ts";

const KINDS: readonly [RegExp, ColumnType][] = [
  [/^U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?$|^BIGNUM$/, "integer"],
  [/^(FLOAT|DOUBLE|DECIMAL)$/, "number"],
  [/^BOOLEAN$/, "boolean"],
  [/^DATE$/, "date"],
  [/^TIMESTAMP/, "timestamp"],
  [/^TIME(_NS)?$/, "time"],
  [/^(LIST|ARRAY|STRUCT|TUPLE|MAP|VARIANT)$/, "json"],
];
const typeOfId = new Map<DuckDBTypeId, ColumnType>();

export function columnType({ typeId, alias }: DuckDBType): ColumnType {
  if (alias === "JSON") return "json";
  const type = typeOfId.get(typeId) ?? KINDS.find(([pattern]) => pattern.test(DuckDBTypeId[typeId]))?.[1] ?? "text";
  typeOfId.set(typeId, type);
  return type;
}

/** A DuckDB value as a cell. What a double cannot hold exactly is text, and dates never pass through a time zone. */
export const toCell: DuckDBValueConverter<Cell> = (value: DuckDBValue, type: DuckDBType): Cell => {
  if (value === null || typeof value === "boolean") return value;
  if (typeof value === "string") return type.alias === "JSON" ? JSON.parse(value) : value;
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === "number") {
    // A division by zero has no value.
    if (!Number.isFinite(value)) return null;
    return type.typeId === DuckDBTypeId.FLOAT ? Number(value.toPrecision(7)) : value;
  }
  if (value instanceof DuckDBDecimalValue) return decimalCell(String(value));
  switch (columnType(type)) {
    case "timestamp":
      return String(value)
        .replace(" ", "T")
        .replace(/:\d\d(\.\d+)?[+-]\d\d$/, "$&:00");
    case "json":
      // The library walks the nesting, and hands each item back to this function.
      return (JsonDuckDBValueConverter as DuckDBValueConverter<Cell>)(value, type, toCell);
    default:
      return String(value);
  }
};

function decimalCell(text: string): Cell {
  const digits = text
    .replace(/(\.\d*?)0+$/, "$1")
    .replace(/\D/g, "")
    .replace(/^0+/, "");
  return digits.length <= 15 ? Number(text) : text;
}

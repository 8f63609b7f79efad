import {
  DuckDBDecimalValue,
  DuckDBTimestampTZValue,
  type DuckDBType,
  DuckDBTypeId,
  type DuckDBValue,
  type DuckDBValueConverter,
  JsonDuckDBValueConverter,
} from "@duckdb/node-api";
import { localIso } from "../../runtime/executing/start-variables.ts";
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

export type CellReader = DuckDBValueConverter<Cell>;

/** Turns DuckDB's values into cells. Only an instant passes through the time zone. */
export function cellReader(timezone: string): CellReader {
  const read: CellReader = (value, type) =>
    (value instanceof DuckDBTimestampTZValue && instantCell(value.micros, timezone)) || toCell(value, type, read);
  return read;
}

function instantCell(micros: bigint, timezone: string): string | undefined {
  const fraction = ((micros % 1_000_000n) + 1_000_000n) % 1_000_000n;
  const date = new Date(Number((micros - fraction) / 1000n));
  if (!(date.getUTCFullYear() > 0 && date.getUTCFullYear() < 9999)) return undefined;
  const local = localIso(date, timezone);
  return local.slice(0, 19) + `.${String(fraction).padStart(6, "0")}`.replace(/\.?0+$/, "") + local.slice(19);
}

/** What a double cannot hold exactly is text. */
function toCell(value: DuckDBValue, type: DuckDBType, read: CellReader): Cell {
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
      return (JsonDuckDBValueConverter as DuckDBValueConverter<Cell>)(value, type, read);
    default:
      return String(value);
  }
}

function decimalCell(text: string): Cell {
  const digits = text
    .replace(/(\.\d*?)0+$/, "$1")
    .replace(/\D/g, "")
    .replace(/^0+/, "");
  return digits.length <= 15 ? Number(text) : text;
}

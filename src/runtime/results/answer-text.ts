import { messages } from "../../messages/index.ts";
import { numberText } from "../../text/format.ts";
import { type Cell, Table } from "../values/table.ts";
import { isList, isRecord, unwrap, type Value, type ValueRecord } from "../values/value.ts";

const LISTED = 10;
const LONGEST_CELL = 200;
/** Columns that serve the map or the next step, and say little to a reader. */
const UNSPOKEN = new Set(["lat", "lng", "precision", "geometry"]);

/** Words a value for a person, with no model call. */
export function answerText(value: Value, language: string): string {
  const single = unwrap(value);
  if (single instanceof Table)
    return listing(
      single.head.slice(0, LISTED).map((row) => rowText(entriesOf(single, row), single.rowCount === 1, language)),
      single.rowCount,
      language,
    );
  if (isList(single))
    return listing(
      single.slice(0, LISTED).map((item) => answerText(item, language)),
      single.length,
      language,
    );
  if (isRecord(single)) return rowText(recordEntries(single), true, language);
  return single === null ? messages(language).answer.noValue : scalarText(single, language);
}

interface Entry {
  readonly handle: string;
  readonly header: string;
  readonly value: Value;
}

function entriesOf(table: Table, row: readonly Cell[]): Entry[] {
  return table.columns.flatMap(({ handle, header, type }, index) =>
    type === "geometry" ? [] : { handle, header: header || handle, value: row[index] ?? null },
  );
}

function recordEntries(record: ValueRecord): Entry[] {
  return Object.entries(record).map(([key, value]) => ({ handle: key, header: key, value: value ?? null }));
}

function scalarText(value: string | number | boolean, language: string): string {
  if (typeof value === "boolean") return messages(language).answer[value ? "yes" : "no"];
  return typeof value === "number" ? numberText(value) : value;
}

function rowText(entries: readonly Entry[], alone: boolean, language: string): string {
  const cell = (handle: string): Value => entries.find((entry) => entry.handle === handle)?.value ?? null;
  const text = (value: Value): string => {
    const whole = answerText(value, language).replace(/\s*\n\s*/g, " ");
    return whole.length > LONGEST_CELL ? `${[...whole].slice(0, LONGEST_CELL).join("")}…` : whole;
  };
  if (entries.length === 1) return entries[0]?.value === null ? "–" : text(entries[0]?.value ?? null);

  const [name, address, lat, lng] = [cell("name"), cell("address"), cell("lat"), cell("lng")];
  const isPlace = name !== null && typeof lat === "number" && typeof lng === "number";
  const spoken = entries.filter(({ handle, value }) => {
    if (value === null || handle === "name") return false;
    return !(isPlace && (UNSPOKEN.has(handle) || (alone && handle === "address")));
  });
  const details = spoken.map(({ header, value }) => `${header}: ${text(value)}`).join(", ");
  if (name === null) return details;
  if (!isPlace || !alone) return details ? `${text(name)} (${details})` : text(name);

  const [north, east] = [Number(lat.toFixed(5)), Number(lng.toFixed(5))];
  const where = address !== null && address !== name ? text(address) : "";
  const sentence = messages(language).answer.placeAt(text(name), where, north, east);
  return details ? `${sentence}\n${details}` : sentence;
}

function listing(items: readonly string[], total: number, language: string): string {
  if (total === 0) return messages(language).answer.nothingFound;
  if (total === 1) return items[0] ?? "";
  const rest = total - items.length;
  return [
    messages(language).answer.results(total),
    ...items.map((item, index) => `${index + 1}. ${item}`),
    ...(rest > 0 ? [messages(language).answer.more(rest)] : []),
  ].join("\n");
}

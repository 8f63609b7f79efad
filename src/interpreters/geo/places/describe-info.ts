import type { PlaceField } from "../../../kit/geo.ts";
import type { Wording } from "../../../kit/steps.ts";
import { type Messages, messages } from "../../../kit/text.ts";
import type { RowRecord, Table } from "../../../kit/values.ts";

const WORDED_ROWS = 10;
const LONGEST_TEXT = 240;
const OVERVIEW: readonly PlaceField[] = ["description", "hours", "price", "address", "phone"];

type Say = Messages["placeInfo"];

const textOf = (cell: RowRecord[string] | undefined): string => (typeof cell === "string" ? cell : "");

/** The first sentences of a long text. */
function shortened(text: string): string {
  const plain = text.replace(/\s+/g, " ");
  if (plain.length <= LONGEST_TEXT) return plain;
  const start = plain.slice(0, LONGEST_TEXT);
  return /^.*(?:。|\. )/.exec(start)?.[0].trim() ?? `${start}…`;
}

function hoursSentence(row: RowRecord, say: Say, wording: Wording): string {
  if (!row.hours) return "";
  const time = (handle: string, only?: "clock"): string => (row[handle] ? wording.time(textOf(row[handle]), only) : "");
  const listed = shortened(wording.cell("hours", row.hours));
  const isNow = /^(now|今|いま|)$/i.test(String(wording.argument("at") ?? ""));
  if (row.open === null) return say.unsure(listed);
  if (!row.open)
    return [
      say.closed(isNow),
      row.opens ? say.opensNext(time("opens"), time("closes", "clock")) : say.listed(listed),
    ].join(say.gap);
  if (!row.closes)
    return /^24\/7$|自由|終日/.test(textOf(row.hours))
      ? say.alwaysOpen
      : say.open(isNow) + say.gap + say.listed(listed);
  const [closes, lastEntry] = [time("closes", "clock"), time("last_entry", "clock")];
  return isNow
    ? say.openUntil(time("opens", "clock"), closes, lastEntry)
    : say.openThen(wording.time(textOf(row.opens), "date"), time("opens", "clock"), closes, lastEntry);
}

function sentence(field: PlaceField, row: RowRecord, say: Say, wording: Wording): string {
  if (field === "hours") return hoursSentence(row, say, wording);
  if (field === "description") return shortened(textOf(row.description));
  if (field !== "price") return row[field] ? say.fact(say.fields[field], textOf(row[field])) : "";
  if (row.price === 0) return say.free;
  const listed = shortened(textOf(row.price_text));
  if (row.price !== null) return say.price(wording.cell("price", row.price, row), /大人|一般|以上|adult/i.test(listed));
  return listed === "true" || listed === "yes" ? say.paid : listed && say.fact(say.fields.price, listed);
}

/** Says of each place what was asked, and which of that is not known. */
export function describeInfo(value: Table, language: string, wording: Wording): string | undefined {
  if (value.rowCount === 0 || value.rowCount > WORDED_ROWS) return undefined;
  const say = messages(language).placeInfo;
  const named = [wording.argument("fields") ?? []]
    .flat()
    .filter((field): field is PlaceField => Object.hasOwn(say.fields, String(field)));
  const asked = named.length === 0 && wording.argument("at") ? (["hours"] as const) : named;
  const lines = value.head.map((cells) => {
    const row = Object.fromEntries(value.handles.map((handle, column) => [handle, cells[column] ?? null]));
    // A description in a script that the reader may not know is given only on request.
    const isReadable = language === "ja" || !/[ぁ-ん]/.test(textOf(row.description));
    const fields = asked.length > 0 ? asked : OVERVIEW.filter((field) => field !== "description" || isReadable);
    const said = fields.map((field) => sentence(field, row, say, wording));
    const unknown = fields.filter(
      (field, index) => !said[index] && (asked.length > 0 || field === "hours" || field === "price"),
    );
    const rest = unknown.length > 0 ? say.unknown(unknown.map((field) => say.fields[field])) : "";
    return say.about(wording.name(row), [...said, rest].filter(Boolean).join(say.gap));
  });
  return lines.join("\n");
}

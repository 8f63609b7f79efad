import type { Name } from "../timetable.ts";
import type { Archive } from "./archive.ts";
import type { Row } from "./row.ts";

/** A row's text in `field`, with its translations. `record` is the row's id in `table`. */
export type Namer = (row: Row, table: string, field: string, record: string) => Name | undefined;

const oneLine = (text: string): string => text.replace(/\p{Cc}+/gu, " ");

/** Reads the standard layout, which names a record or a value, and older GTFS-JP's, which names a text anywhere. */
export async function readTranslations(archive: Archive): Promise<Namer> {
  const known = new Map<string, Record<string, string>>();
  await archive.read("translations", ["translation"], (row) => {
    const [language, translation] = [
      (row.text("language") || row.text("lang")).toLowerCase(),
      oneLine(row.text("translation")),
    ];
    if (!language || !translation) return;
    const field = `${row.text("table_name")}.${row.text("field_name")}`;
    const record = [row.text("record_id"), row.text("record_sub_id")].filter((id) => id && id !== "NONE").join("\t");
    const standard = record ? `${field}#${record}` : `${field}=${oneLine(row.text("field_value"))}`;
    const key = row.text("trans_id") ? `=${oneLine(row.text("trans_id"))}` : standard;
    // Callers ask by language alone, so `en-US` stands in for `en`. Kana is only a reading, and does not.
    const primary = /^([a-z]+)-(?!hrkt|hira|kana|latn)/.exec(language)?.[1];
    known.set(key, { ...(primary && { [primary]: translation }), ...known.get(key), [language]: translation });
  });
  return (row, table, field, record) => {
    const text = oneLine(row.text(field));
    if (!text) return undefined;
    const keys = [`=${text}`, `${table}.${field}=${text}`, `${table}.${field}#${record}`];
    const found = keys.map((key) => known.get(key)).filter(Boolean);
    return found.length > 0 ? { text, translations: Object.assign({}, ...found) } : { text };
  };
}

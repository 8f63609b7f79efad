import { StepError } from "../../kit/steps.ts";
import { fieldOf, isList, isRecord, Table, type Value } from "../../kit/values.ts";

const URL_COLUMNS = ["url", "link", "source_url", "website"];

/** The URLs in a text, a row, a table or a list of them. A row without one gives an empty text. */
export async function urlsOf(value: Value): Promise<string[]> {
  if (value === null) return [];
  if (isList(value)) return (await Promise.all(value.map(urlsOf))).flat();
  if (value instanceof Table) {
    if (value.rowCount === 0) return [];
    const only = value.columns.length === 1 ? value.handles[0] : undefined;
    const column = URL_COLUMNS.find((name) => value.indexOf(name) >= 0) ?? only ?? "url";
    return urlsOf((await value.column(column)).map((cell) => cell ?? ""));
  }
  if (!isRecord(value)) return [String(value).trim()];
  const url = URL_COLUMNS.map((name) => fieldOf(value, name)).find((field) => field !== undefined);
  if (url === undefined) throw new StepError("CRAWLER was given a row with no `url`.", { code: "invalid_argument" });
  return urlsOf(url ?? "");
}

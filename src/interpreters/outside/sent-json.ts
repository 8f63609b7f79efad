import { StepError } from "../../kit/steps.ts";
import { isList, isRecord, type Json, Table, type Value } from "../../kit/values.ts";

const MAX_ROWS = 10_000;

/** A value as another service takes it: a table is a list of objects, keyed by its headers. */
export async function sentJson(value: Value): Promise<Json> {
  if (value instanceof Table) {
    if (value.rowCount > MAX_ROWS) {
      throw new StepError(`A table of more than ${MAX_ROWS} rows cannot be sent.`, { code: "invalid_argument" });
    }
    const headers = value.columns.map(({ header }) => header);
    const keys = new Set(headers).size === headers.length ? headers : value.handles;
    return (await value.rows()).map((row) => Object.fromEntries(keys.map((key, index) => [key, row[index] ?? null])));
  }
  if (isList(value)) return Promise.all(value.map(sentJson));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    await Promise.all(Object.entries(value).map(async ([key, item]) => [key, await sentJson(item)])),
  );
}

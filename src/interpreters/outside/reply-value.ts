import { checkDepth, featuresOf, isList, isRecord, tableOfFeatures, tableOfRecords } from "../../kit/json.ts";
import { type CallContext, OptionsError, redact, StepError } from "../../kit/steps.ts";
import { type Json, Table, type Value } from "../../kit/values.ts";

/** Every item of a reply is data, and a caller has no reading option with which to settle a date. */
const READING = { keepTotals: true, keepsAmbiguousDates: true };

/** An integer that a number cannot hold exactly, such as an identifier, becomes text. `undefined` if it is not JSON. */
export function parseReply(text: string): Json | undefined {
  try {
    const rounded: Json = JSON.parse(text);
    if (!/\d{16}/.test(text)) return rounded;
    const isRounded = (token: string): boolean => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
    return JSON.parse(
      text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, (token) => (isRounded(token) ? `"${token}"` : token)),
    );
  } catch {
    return undefined;
  }
}

/** A list or GeoJSON becomes a table, typed as a JSON file is. `from` names the service in messages. */
export function replyValue(
  reply: Json,
  from: string,
  secrets: readonly string[],
  context: Pick<CallContext, "warn">,
): Value {
  try {
    checkDepth(reply);
    let wasHidden = false;
    const data = mapText(reply, (text) => {
      const shown = redact(text, secrets);
      wasHidden ||= shown !== text;
      return shown;
    });
    if (wasHidden) context.warn("secret_hidden", `${from} sent back a secret setting, which now reads [hidden].`);

    const features = featuresOf(data);
    if (!features && !isList(data)) return data;
    const list = isList(data) ? data : [];
    if ((features ?? list).length === 0) return new Table([], []);
    const isRows = list.some(isRecord) && list.every((item) => item === null || isRecord(item));
    const records = list.map((item) => (isRows ? (isRecord(item) ? item : {}) : { value: item }));
    const { table, warnings } = features ? tableOfFeatures(features, READING) : tableOfRecords(records, READING);
    for (const { code, message } of warnings) context.warn(code, message);
    return table;
  } catch (error) {
    if (!(error instanceof OptionsError)) throw error;
    throw new StepError(`${from}: the reply cannot be used. ${error.message}`, { code: "provider_failed" });
  }
}

function mapText(value: Json, change: (text: string) => string): Json {
  if (typeof value === "string") return change(value);
  if (isList(value)) return value.map((item) => mapText(item, change));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), mapText(item, change)]));
}

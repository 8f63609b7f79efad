import type { Run } from "../runtime/executing/run.ts";
import { localIso } from "../runtime/executing/start-variables.ts";
import { isRecord } from "../runtime/values/value.ts";
import type { Request } from "./request-text.ts";

const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/** When and where the user is, and the language to answer in. */
export async function situationText({ language }: Request, run: Run): Promise<string> {
  const { now, timezone } = run.input;
  const [date = "", time = ""] = localIso(now, timezone).split("T");
  const weekday = WEEKDAYS[new Date(date).getUTCDay()];
  // A guess from the text would tell the model to answer in English wherever the guess fails.
  const tongue = language ? languageName(language) : "the question's language";
  return `Now: ${weekday} ${date} ${time.slice(0, 5)} (${timezone}). GPS: ${await whereabouts(run)}. Words for the user are in ${tongue}.`;
}

function languageName(tag: string): string {
  const [primary = tag] = tag.split(/[-_]/);
  return `${new Intl.DisplayNames("en", { type: "language" }).of(primary)} (${tag})`;
}

/** The town only: the user's coordinates are not sent to the model. */
async function whereabouts({ input, services }: Run): Promise<string> {
  const here = input.variables.get("GPS") ?? null;
  if (!isRecord(here)) return "unknown";
  const town = await services.townAt?.({ lat: Number(here.lat), lng: Number(here.lng) });
  return town ? `known, near ${town}` : "known";
}

import { StepError } from "../../runtime/errors.ts";
import type { ServerConnection } from "./model-server.ts";
import { type Capabilities, serverAt, serverListing } from "./servers.ts";

const NAMES_SHOWN = 12;

export interface ChosenModel {
  /** None when the user names no model and the server lists none, which leaves the choice to the server. */
  readonly name: string | undefined;
  readonly capabilities: Capabilities;
}

export function modelNames(names: readonly string[], most: number): string {
  const more = names.length > most ? ` and ${names.length - most} more` : "";
  return `${names.slice(0, most).join(", ")}${more}`;
}

/** Finds which model to ask and what it takes. The server is asked for its list only if its address does not tell. */
export async function chooseModel(
  server: ServerConnection,
  wanted: string | undefined,
  signal: AbortSignal | undefined,
): Promise<ChosenModel> {
  const hosted = serverAt(server.url.hostname);
  const listed = hosted && !hosted.readsList ? [] : await server.models(signal);
  const kind = hosted ?? serverListing(listed);
  const names = listed.map(({ id }) => id).filter((id) => !/embed/i.test(id));
  const usual = hosted ? kind.defaultModel : names.find((id) => id === kind.defaultModel);
  const name = wanted ?? usual ?? (names.length === 1 ? names[0] : undefined);
  if (name === undefined && (hosted || names.length > 1)) {
    const choices = names.length > 0 ? `: ${modelNames(names, NAMES_SHOWN)}` : "";
    const message = `Set STEPLINE_MODEL to the name of a model at ${server.url.host}${choices}.`;
    throw new StepError(message, { code: "missing_setting" });
  }
  return { name, capabilities: kind.capabilities(listed.find(({ id }) => id === name) ?? { id: name ?? "" }) };
}

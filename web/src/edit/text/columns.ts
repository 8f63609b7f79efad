import type { Json, Result } from "stepline/client";
import { handlesOf } from "../../../../src/runtime/values/handles.ts";
import { isTable } from "../../see/cells.tsx";

/** The column handles of the uploaded tables, and of every table that the last run read or made. */
export function columnsOf(
  uploads: Readonly<Record<string, readonly string[]>>,
  result: Result | undefined,
): Map<string, readonly string[]> {
  const columns = new Map<string, readonly string[]>();
  const note = (name: string, preview: Json | undefined): void => {
    if (preview && isTable(preview))
      columns.set(
        name,
        preview.columns.map(({ handle }) => handle),
      );
  };
  for (const { variable, preview, inputs = [] } of result?.steps ?? []) {
    for (const input of inputs) note(input.name, input.preview);
    note(variable, preview);
  }
  for (const [name, headers] of Object.entries(uploads)) columns.set(name, handlesOf(headers));
  return columns;
}

import type { Settings } from "../providers/settings.ts";
import type { SourceInput } from "../providers/sources/from-options.ts";
import type { Source } from "../providers/sources/source.ts";
import type { OwnedSession } from "../tables/sql/workspace.ts";
import { readInput } from "./table-inputs.ts";

/** Sets up the sources, and gives them the file reader for a sheet's CSV. */
export async function loadSources(
  inputs: Readonly<Record<string, SourceInput>>,
  settings: Settings,
  session: OwnedSession,
): Promise<{ sources: Source[]; secrets: string[] }> {
  if (Object.keys(inputs).length === 0) return { sources: [], secrets: [] };
  const { sourcesFromOptions } = await import("../providers/sources/from-options.ts");
  return sourcesFromOptions(inputs, settings, async (bytes) => {
    const [sheet] = await readInput({ name: "sheet.csv", bytes, encoding: "utf-8", delimiter: "," }, session);
    if (!sheet) throw new Error("The sheet is empty.");
    return sheet;
  });
}

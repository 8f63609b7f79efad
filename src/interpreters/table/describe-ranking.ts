import type { Wording } from "../../kit/steps.ts";
import { messages } from "../../kit/text.ts";
import type { Table } from "../../kit/values.ts";

/** Says what rows were sorted by, when that is one column of figures or dates. */
export function describeRanking(table: Table, language: string, wording: Wording): string | undefined {
  const [key, another] = [wording.argument("by")].flat();
  const [, name = "", direction = wording.argument("order")] = /^(.*?)(?: +(asc|desc))?$/is.exec(String(key)) ?? [];
  const column = table.columns[table.indexOf(name)];
  if (another !== undefined || !column || !["integer", "number", "date", "timestamp"].includes(column.type))
    return undefined;

  const { handle, type } = column;
  const { ranking, answer } = messages(language);
  const scales = {
    lat: "latitude",
    lng: "longitude",
    distance_m: "distance",
    nearest_m: "distance",
    minutes: "time",
  } as const;
  const scale = Object.hasOwn(scales, handle)
    ? scales[handle as keyof typeof scales]
    : type === "date" || type === "timestamp"
      ? "date"
      : "amount";
  const end = String(direction).toLowerCase() === "desc" ? 1 : 0;
  const label = wording.label(handle);
  const row = Object.fromEntries(table.handles.map((each, at) => [each, table.head[0]?.[at] ?? null]));
  const [who, cell] = [wording.name(row), row[handle]];
  const figure =
    typeof cell === "number" && (handle === "lat" || handle === "lng")
      ? answer.degrees(cell, handle === "lat")
      : wording.cell(handle, cell, row);
  // A series in the order of its own key is no ranking.
  if (!who || !figure || who === figure) return undefined;
  if (table.rowCount > 1) return wording.builtIn(ranking.order[scale](label, end === 1));
  // Without a limit, one row is simply all that there was.
  if (wording.argument("limit") !== 1) return undefined;
  return (
    ranking.first[scale](who, label, end === 1) +
    answer.aside([figure, ...wording.details({ ...row, [handle]: null })]) +
    answer.fullStop
  );
}

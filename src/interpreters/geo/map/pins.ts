import { labelColumn, placeColumnsIn, pointIn, textIn } from "../../../kit/geo.ts";
import { type CallContext, isMappable, StepError } from "../../../kit/steps.ts";
import { messages } from "../../../kit/text.ts";
import { coordinateFault, Table } from "../../../kit/values.ts";
import { withoutImpossible } from "../places/placed-rows.ts";
import { someOf } from "../places/warnings.ts";

/** A map is drawn from `lat` and `lng`, so columns such as `緯度` and `longitude` are copied to those. */
export async function withLatLng(given: Table, context: CallContext): Promise<Table> {
  const table = await withoutImpossible(given, context);
  const columns = placeColumnsIn(table.handles);
  if (isMappable(table) || columns.lat < 0 || columns.lng < 0) return table;
  if (table.rowCount > context.limits.resultRows) {
    const message = `The table has ${table.rowCount} rows, and a map takes ${context.limits.resultRows}. Filter it first.`;
    throw new StepError(message, { code: "invalid_argument" });
  }
  const points = (await table.rows()).map((row) => ({ ...pointIn(row, columns) }));
  return table.beside(
    Table.fromRecords(points, [
      { header: "lat", type: "number" },
      { header: "lng", type: "number" },
    ]),
  );
}

/** Says which rows a result's map will lack, and refuses coordinates that cannot be. */
export async function warnOfUndrawn(table: Table, context: CallContext): Promise<void> {
  const { language, limits } = context;
  const shape = table.columns.findIndex(({ type }) => type === "geometry");
  const columns = placeColumnsIn(table.handles);
  const name = labelColumn(table, columns);
  const rows = await table.rows({ limit: limits.resultRows });
  const unplaced = rows.flatMap((row, index) => {
    if (row[shape]) return [];
    const label = textIn(row, name) || `#${index + 1}`;
    const point = pointIn(row, columns);
    if (!point) return [label];
    const fault = coordinateFault(point);
    if (fault) throw new StepError(`${label}: ${fault}`, { code: "invalid_argument" });
    return [];
  });
  if (unplaced.length > 0) {
    const message = messages(language).map.noCoordinates(someOf(unplaced), unplaced.length);
    if (unplaced.length === table.rowCount) throw new StepError(message, { code: "place_not_found" });
    context.warn("no_coordinates", message, { partial: true });
  }
  if (rows.length < table.rowCount) {
    const cut = messages(language).map.truncated(rows.length, table.rowCount);
    context.warn("map_truncated", cut, { partial: true });
  }
}

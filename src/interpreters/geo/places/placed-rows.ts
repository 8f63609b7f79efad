import { labelColumn, placeColumnsIn, pointIn, textIn } from "../../../kit/geo.ts";
import { type CallContext, StepError } from "../../../kit/steps.ts";
import { messages } from "../../../kit/text.ts";
import { coordinateFault, type LatLng, type Row, Table } from "../../../kit/values.ts";
import { someOf } from "./warnings.ts";

const MOST_ROWS = 1_000_000;

export interface PlacedRow extends LatLng {
  readonly name: string;
  readonly precision: string;
  readonly row: Row;
  /** From 0. */
  readonly position: number;
}

/** The rows of a table argument that have coordinates. The others are named in a warning. */
export async function placedRows(table: Table, argument: string, context: CallContext): Promise<PlacedRow[]> {
  if (table.rowCount === 0) return [];
  if (table.rowCount > MOST_ROWS)
    throw new StepError(`\`${argument}\` may have up to ${MOST_ROWS} rows. Filter it first.`, {
      code: "invalid_argument",
    });
  const columns = placeColumnsIn(table.handles);
  if (columns.lat < 0 || columns.lng < 0)
    throw new StepError(`\`${argument}\` has no \`lat\` and \`lng\`. GEOCODE it first.`, { code: "unknown_column" });
  const [label, precision] = [labelColumn(table, columns), table.indexOf("precision")];
  const placed: PlacedRow[] = [];
  const unplaced: string[] = [];
  const faults: string[] = [];
  for (const [position, row] of (await table.rows()).entries()) {
    const name = textIn(row, label) || `#${position + 1}`;
    const point = pointIn(row, columns);
    const fault = point && coordinateFault(point);
    if (fault) faults.push(`${name}: ${fault}`);
    else if (point)
      placed.push({ lat: point.lat, lng: point.lng, name, precision: textIn(row, precision), row, position });
    else unplaced.push(name);
  }
  // Where most rows are impossible, the rest are wrong too: the columns are swapped, or not degrees.
  if (faults.length > placed.length) throw new StepError(`\`${argument}\`, ${faults[0]}`, { code: "invalid_argument" });
  if (faults.length > 0) {
    const { places: say } = messages(context.language);
    context.warn("no_coordinates", say.notMeasured(argument, someOf(faults)), {
      partial: true,
      text: say.misplaced(faults.length),
    });
  }
  if (unplaced.length === 0) return placed;
  const message = messages(context.language).places.notMeasured(argument, someOf(unplaced));
  if (placed.length === 0) throw new StepError(message, { code: "place_not_found" });
  context.warn("no_coordinates", message, { partial: true });
  return placed;
}

/** The table with the few coordinates that cannot be emptied, and named in a warning. Where most cannot be, it is as it was. */
export async function withoutImpossible(table: Table, context: CallContext): Promise<Table> {
  const columns = placeColumnsIn(table.handles);
  // `x` and `y` may be anything, and a table that is not in memory is too large to copy.
  if (columns.lat < 0 || columns.lng < 0 || table.handles[columns.lat] === "y" || table.storage) return table;
  const points = table.head.map((row) => pointIn(row, columns));
  const faults = points.map((point) => point && coordinateFault(point));
  const label = labelColumn(table, columns);
  const named = table.head.flatMap((row, at) =>
    faults[at] ? `${textIn(row, label) || `#${at + 1}`}: ${faults[at]}` : [],
  );
  if (named.length === 0 || named.length * 2 > points.filter(Boolean).length) return table;
  context.warn("no_coordinates", `These coordinates were not used. ${someOf(named)}`, { partial: true });
  const rows = table.head.map((row, at) => (faults[at] ? row.with(columns.lat, null).with(columns.lng, null) : row));
  return new Table(table.columns, rows, table.style);
}

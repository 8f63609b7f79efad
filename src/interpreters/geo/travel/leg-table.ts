import { type ColumnSpec, type Place, type RowRecord, Table } from "../../../kit/values.ts";
import { withCarried } from "../places/carried.ts";

/** A row of a route or a plan, and the place at which it ends. */
export interface LegRow {
  readonly cells: RowRecord;
  readonly place: Place;
}

/** What one route or plan says of a journey would be untrue in the next. */
const OF_A_JOURNEY =
  /^(?:origin|destination|minutes|rough_minutes|depart|arrive|leave|option|via|instruction|line|changes|fare|(?:travel|wait|lunch)_minutes|travel_m|hours_known|return_by|why|fixed|sightseeing)$/;

function ownCells(place: Place): Place {
  const isOwn = (key: string): boolean => !OF_A_JOURNEY.test(key) && !("leave" in place && /^(?:kind|day)$/.test(key));
  return Object.fromEntries(Object.entries(place).filter(([key]) => isOwn(key))) as Place;
}

/** The `fixed` columns, those that only some rows have, then the places' own. Only fixed ones pair rows in a join. */
export function tableOfLegs(rows: readonly LegRow[], fixed: readonly Exclude<ColumnSpec, string>[]): Promise<Table> {
  const others = new Set(rows.flatMap(({ cells }) => Object.keys(cells)));
  for (const { header } of fixed) others.delete(header);
  // A column that one row sets, such as `earliest`, may be another's own.
  const records = rows.map(({ cells, place }) => ({ ...(ownCells(place) as RowRecord), ...blank(fixed), ...cells }));
  const added = Table.fromRecords(records, [...others]).columns.map((column) => ({ ...column, carried: true }));
  return withCarried(
    Table.fromRecords(records, [...fixed, ...added]),
    rows.map(({ place }) => ownCells(place)),
  );
}

function blank(columns: readonly { readonly header: string }[]): RowRecord {
  return Object.fromEntries(columns.map(({ header }) => [header, null]));
}

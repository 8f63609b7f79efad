import { type Place, type RowRecord, Table } from "../../../kit/values.ts";

/** These say how a place was found or reached, and would be untrue in another step's row. */
const NOT_CARRIED = /^(\$.*|name|address|lat|lng|precision|geometry|distance_m|along_m|open|closes)$/;

/** The table with the other columns of each row's place after its own, none of which is replaced. */
export async function withCarried(table: Table, places: readonly (Place | undefined)[]): Promise<Table> {
  const { handles } = table;
  const filled = places.flatMap((place = {} as Place) =>
    Object.keys(place).filter((key) => (place[key] ?? null) !== null),
  );
  const keys = [...new Set(filled)].filter((key) => !NOT_CARRIED.test(key) && !handles.includes(key));
  if (keys.length === 0) return table;
  const { columns, head } = Table.fromRecords(
    places.map((place) => (place ?? {}) as RowRecord),
    keys,
  );
  const fresh = columns.flatMap(({ handle }, index) => (handles.includes(handle) ? [] : index));
  const added = new Table(
    columns.filter((_, index) => fresh.includes(index)).map((column) => ({ ...column, carried: true })),
    head.map((row) => fresh.map((index) => row[index] ?? null)),
  );
  return table.beside(added);
}

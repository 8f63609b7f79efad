import type { PlacesSummary } from "../../runtime/catalogue.ts";
import type { Cell } from "../../runtime/values/table.ts";
import type { Entry } from "./place-sheet.ts";

/** Kinds and columns are counted over this many places at most, so that a large file takes no longer. */
const COUNTED = 2_000;
const SAMPLES = 6;

/** Items at even steps, the first and last among them. */
function spread<Item>(items: readonly Item[], most: number): readonly Item[] {
  if (items.length <= most) return items;
  return Array.from(
    { length: most },
    (_, index) => items[Math.round((index * (items.length - 1)) / (most - 1))] as Item,
  );
}

export function summarizePlaces(entries: readonly Entry[]): PlacesSummary {
  const counted = spread(entries, COUNTED);
  const kinds = new Map<string, number>();
  const columns = new Map<string, { example: Cell; filled: number }>();
  const places = counted.map((entry) => {
    const { sheet, row } = entry;
    const kind = (sheet.statedKinds(row)?.[0] ?? sheet.kindsOf(row)[0])?.id ?? sheet.labelsOf(row).at(-1);
    if (kind) kinds.set(kind, (kinds.get(kind) ?? 0) + 1);
    const place = sheet.placeOf(entry);
    for (const [name, cell] of Object.entries(place)) {
      const column = columns.get(name) ?? { example: cell as Cell, filled: 0 };
      column.filled++;
      columns.set(name, column);
    }
    return place;
  });
  return {
    count: entries.length,
    samples: spread(
      places.toSorted((a, b) => a.lat - b.lat),
      SAMPLES,
    ),
    kinds: [...kinds].sort((a, b) => b[1] - a[1]).map(([kind]) => kind),
    columns: [...columns]
      .sort((a, b) => b[1].filled - a[1].filled)
      .map(([name, { example, filled }]) => ({ name, example, blankShare: 1 - filled / counted.length })),
  };
}

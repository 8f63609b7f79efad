import { setImmediate } from "node:timers/promises";
import pLimit from "p-limit";
import type { PlaceFinder, PointSearch } from "../../../kit/geo.ts";
import { nearestFirst, PointIndex } from "../../../kit/place-search.ts";
import { type CallContext, endsTheRun, exceeded, messageOf, StepError } from "../../../kit/steps.ts";
import { metresBetween, type Table } from "../../../kit/values.ts";
import { type PlacedRow, placedRows } from "./placed-rows.ts";
import { firstAtEachSpot, isSamePlace, type Named, SAME_SPOT_M, selfFinder } from "./same-place.ts";
import type { Source } from "./sources.ts";
import { warnOfCentres } from "./warnings.ts";

/** What lies around one row, without the row itself. */
export interface Neighbours {
  /** Nearest first, whatever the radius. */
  readonly closest: readonly Named[];
  /** How many lie within the radius, where there is one. */
  readonly count?: number;
}

interface Wanted {
  readonly closest: number;
  readonly radiusM?: number;
}

const ROWS_AT_ONCE = 4;
const PAUSE_EVERY_MS = 5;
const TIES_KEPT = 16;

/** Each row's neighbours, or `undefined` for a row whose search failed. */
export async function neighboursOf(
  { table, rows }: { table: Table; rows: readonly PlacedRow[] },
  source: Source,
  wanted: Wanted,
  context: CallContext,
): Promise<(Neighbours | undefined)[]> {
  if (rows.length === 0) return [];
  if ("among" in source) {
    const others = source.among === table ? rows : await placedRows(source.among, "among", context);
    warnOfCentres(others, wanted.radiusM, context);
    const kept = firstAtEachSpot(others, Math.max(TIES_KEPT, wanted.closest + 1));
    // Each of these goes over every row at once.
    await setImmediate();
    const index = new PointIndex(kept);
    const whole = kept.length < others.length ? new PointIndex(others) : index;
    await setImmediate();
    const findSelf = selfFinder(table, source.among, others);
    const count = (row: Named, radiusM: number): number => whole.count(row, radiusM);
    return mapWithPauses(rows, (row) => inIndex(index, row, findSelf(row), wanted, count), context);
  }

  const held = await source.finder.held?.(source.query, context);
  const local = await mapWithPauses(
    rows,
    (row) => (held?.covers(row) ? inIndex(held.index, row, selfIn(held.index, row), wanted) : undefined),
    context,
  );
  const remote = rows.filter((_, at) => !local[at]);
  if (remote.length === 0) return local;
  const { limits } = context;
  if (remote.length > limits.fanOut) throw exceeded("fanOut", limits);
  const searched = await forEachRow(remote, (row) => fromFinder(source, row, wanted, context), context);
  let next = 0;
  return local.map((neighbours) => neighbours ?? searched[next++]);
}

/** Only one match is the row itself: a second branch next door may have the same name. */
function selfIn<Point extends Named>(index: PointSearch<Point>, row: PlacedRow): Point | undefined {
  const twins = index.within(row, SAME_SPOT_M).filter((other) => isSamePlace(row, other));
  return nearestFirst(twins, { near: row, max: 1 })[0];
}

function inIndex<Point extends Named>(
  index: PointSearch<Point>,
  row: PlacedRow,
  self: Point | undefined,
  { closest, radiusM }: Wanted,
  count = (from: Named, metres: number): number =>
    index instanceof PointIndex ? index.count(from, metres) : index.within(from, metres).length,
): Neighbours {
  const isInside = self !== undefined && metresBetween(row, self) <= (radiusM ?? 0);
  return {
    closest: index.nearest(row, { max: closest, except: self && ((other) => other === self) }),
    count: radiusM === undefined ? undefined : count(row, radiusM) - Number(isInside),
  };
}

async function fromFinder(
  { query, finder }: { query: string; finder: PlaceFinder },
  row: PlacedRow,
  { closest, radiusM }: Wanted,
  context: CallContext,
): Promise<Neighbours> {
  const search = async (request: { radiusM?: number; max: number }): Promise<readonly Named[]> => {
    const found = await finder.search({ query, near: { lat: row.lat, lng: row.lng }, ...request }, context);
    const self = found.find((place) => isSamePlace(row, place));
    return found.filter((place) => place !== self);
  };
  const inside = radiusM === undefined ? undefined : await search({ radiusM, max: Infinity });
  const found = inside?.length ? inside : await search({ max: closest + 1 });
  return { closest: found.slice(0, closest), count: inside?.length };
}

/** Lets the deadline, and a server's other requests, in between rows. */
export async function mapWithPauses<Item, Mapped>(
  items: readonly Item[],
  map: (item: Item) => Mapped,
  context: CallContext,
): Promise<Mapped[]> {
  const mapped: Mapped[] = [];
  let paused = performance.now();
  for (const item of items) {
    mapped.push(map(item));
    if (performance.now() - paused < PAUSE_EVERY_MS) continue;
    await setImmediate();
    context.signal.throwIfAborted();
    paused = performance.now();
  }
  return mapped;
}

/** Makes a call for each row. A row that fails is named in a warning, unless all do. */
export async function forEachRow<Item extends { readonly name: string }, Outcome>(
  rows: readonly Item[],
  call: (row: Item) => Promise<Outcome>,
  context: CallContext,
): Promise<(Outcome | undefined)[]> {
  const failures: { name: string; error: StepError }[] = [];
  let successes = 0;
  let fatal: unknown;
  const outcomes = await pLimit(ROWS_AT_ONCE).map(rows, async (row) => {
    if (fatal) throw fatal;
    context.signal.throwIfAborted();
    try {
      const outcome = await call(row);
      successes++;
      return outcome;
    } catch (error) {
      const isOneRow = error instanceof StepError && !endsTheRun(error);
      if (isOneRow) failures.push({ name: row.name, error });
      // A service that has refused every row so far would refuse the rest.
      if (!isOneRow || (successes === 0 && failures.length >= 2 * ROWS_AT_ONCE)) fatal = error;
      if (fatal) throw fatal;
      return undefined;
    }
  });
  if (failures[0] && successes === 0) throw failures[0].error;
  for (const { name, error } of failures) context.warn(error.code, `${name}: ${messageOf(error)}`, { partial: true });
  return outcomes;
}

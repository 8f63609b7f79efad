import { placeColumnsIn, pointIn } from "../../../kit/geo.ts";
import { type CallContext, StepError } from "../../../kit/steps.ts";
import { messages } from "../../../kit/text.ts";
import { type Cell, type LatLng, type Place, Table } from "../../../kit/values.ts";
import { openAt, placesMeeting } from "./conditions.ts";
import { ALONG, closesFor, DISTANCE, OPEN, placeList } from "./place-list.ts";
import { placedRows } from "./placed-rows.ts";
import { type Beside, RouteLine, verticesOf } from "./route-line.ts";
import { isSamePlace, type Named } from "./same-place.ts";
import type { Source } from "./sources.ts";

const SHORT_ROUTE_M = 10_000;
const DEFAULT_RADIUS_M = { short: 300, long: 1_000 };
/** A hosted source is asked once for each circle. */
const MOST_CIRCLES = 8;

interface Along {
  readonly route: Table;
  readonly radiusM?: number;
  readonly max?: number;
  readonly openAt?: string;
  readonly openOnly?: boolean;
}

/** The line of a route or a plan, and the stops on it. Rows without a line are joined by straight ones. */
async function readRoute(route: Table): Promise<{ vertices: LatLng[]; stops: Named[]; isStraight: boolean }> {
  const [columns, shape, option] = [placeColumnsIn(route.handles), route.indexOf("geometry"), route.indexOf("option")];
  const all = await route.rows();
  // Of several ways, the first is the one meant.
  const rows = all.filter((row) => row[option] === all[0]?.[option]);
  const stops: Named[] = [];
  let isStraight = false;
  const vertices = rows.flatMap((row, index) => {
    const text = (handle: string): string => String(row[route.indexOf(handle)] ?? "");
    const [line, point] = [verticesOf(row[shape]), pointIn(row, columns)];
    if (line[0]) stops.push({ ...line[0], name: text("origin") });
    if (point) stops.push({ ...point, name: text("destination") || text("name") });
    isStraight ||= text("estimated") === "true" || (line.length === 0 && index > 0);
    return line.length > 0 ? line : (point ?? []);
  });
  return { vertices, stops, isStraight };
}

function measured<Point>({ point, alongM, offM }: Beside<Point>): Point & { distance_m: number; along_m: number } {
  return { ...point, distance_m: Math.round(offM), along_m: Math.round(alongM) };
}

/** The places of a source beside a route, in the order passed. `distance_m` is from the route. */
export async function placesAlong(source: Source, along: Along, context: CallContext): Promise<Table> {
  const { vertices, stops, isStraight } = await readRoute(along.route);
  const [start] = vertices;
  if (!start || vertices.length < 2)
    throw new StepError("`along` needs a ROUTE with a line, or two or more places with `lat` and `lng`.", {
      code: "invalid_argument",
    });
  if (isStraight) {
    const text = messages(context.language).places.alongStraightLine;
    context.warn("straight_line", text, { text });
  }
  const line = new RouteLine(vertices);
  const { max = Infinity, radiusM = DEFAULT_RADIUS_M[line.lengthM <= SHORT_ROUTE_M ? "short" : "long"] } = along;
  const conditions =
    along.openAt === undefined ? [] : [await openAt("open_at", along.openAt, start, context, along.openOnly)];
  const added = conditions.length > 0 ? [ALONG, OPEN] : [ALONG];
  const passed = <Point extends Place>(points: readonly Point[]) => {
    const found = line
      .passes(points, radiusM)
      .filter(({ point }) => !stops.some((stop) => isSamePlace(stop, point)))
      .map(measured);
    return placesMeeting(async (wanted) => found.slice(0, wanted), conditions, max, context);
  };

  if ("query" in source) {
    const count = Math.min(MOST_CIRCLES, Math.max(1, Math.ceil(line.lengthM / (4 * radiusM))));
    const found = new Map<string, Place>();
    for (const circle of line.circles(count, radiusM)) {
      const places = await source.finder.search({ query: source.query, ...circle, max: Infinity }, context);
      for (const place of places) found.set(`${place.lat},${place.lng},${place.name}`, place);
    }
    return placeList(await passed([...found.values()]), undefined, added);
  }

  const { among } = source;
  const { handles } = among;
  const placed = await placedRows(among, "among", context);
  // `$rank` cannot be a handle, so it hides no column from the condition.
  const kept = await passed(
    placed.map(({ name, lat, lng, row }, $rank) => {
      const cells = conditions.length > 0 && Object.fromEntries(handles.map((handle, column) => [handle, row[column]]));
      return { ...cells, name, lat, lng, $rank };
    }),
  );
  const rows = new Table(
    among.columns,
    kept.map(({ $rank }) => placed[$rank]?.row ?? []),
  );
  const columns = [DISTANCE, ...added, ...(conditions.length > 0 ? closesFor(among) : [])];
  return rows.beside(Table.fromRecords(kept as readonly Record<string, Cell>[], columns));
}

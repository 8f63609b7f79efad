import { z } from "zod";
import {
  labelColumn,
  PLACES_SETUP,
  type PlaceFinder,
  placeColumnsIn,
  TRAVEL_MODES,
  type TravelMode,
  textIn,
} from "../../kit/geo.ts";
import {
  type ArgumentFault,
  type CallContext,
  defineStep,
  type KnownArguments,
  places,
  StepError,
  table,
  type Wording,
} from "../../kit/steps.ts";
import { durationText, messages } from "../../kit/text.ts";
import { type Cell, metresBetween, type RowRecord, Table } from "../../kit/values.ts";
import { warnOfCentres } from "./places/warnings.ts";
import { areaWithinReach, farthestMetres, type Reach, rowsWithinReach } from "./travel/within-reach.ts";
import { headRecords } from "./travel/wording.ts";

const MAX_ORIGINS = 20;
const MAX_CANDIDATES = 100;
const LONGEST_WALK_MINUTES = 20;
const LISTED = 10;
const ONE_SOURCE = "Give `query` or `table`, not both.";

const AREA_COLUMNS = [
  { header: "origin", type: "text" },
  { header: "mode", type: "text" },
  { header: "minutes", type: "number" },
  { header: "geometry", type: "geometry" },
] as const;

function check(known: KnownArguments): ArgumentFault[] {
  if (known.literal("query") && known.has("table"))
    return [{ code: "wrong_type", argument: "query", message: ONE_SOURCE }];
  const handles = known.columns("table");
  const { lat = 0, lng = 0 } = handles ? placeColumnsIn(handles) : {};
  if (lat >= 0 && lng >= 0) return [];
  return [
    {
      code: "unknown_column",
      argument: "table",
      message: "The table has no `lat` and `lng`.",
      hint: "GEOCODE it first.",
    },
  ];
}

async function searchWithinReach(
  query: string,
  finder: PlaceFinder,
  reach: Reach,
  context: CallContext,
): Promise<Table> {
  const { origins } = reach;
  // What everyone can reach lies between them, so the search starts from the middle.
  const mean = (key: "lat" | "lng"): number => origins.reduce((sum, origin) => sum + origin[key], 0) / origins.length;
  const radiusM = farthestMetres(reach);
  const middle = { lat: mean("lat"), lng: mean("lng") };
  const near = metresBetween(middle, origins[0]) <= radiusM ? middle : origins[0];
  const found = await finder.search({ query, near, radiusM, max: MAX_CANDIDATES }, context);
  const headers = new Set(["name", "lat", "lng", ...found.flatMap(Object.keys)]);
  const reached = await rowsWithinReach(Table.fromRecords(found as readonly RowRecord[], [...headers]), reach, context);

  const farthest = found.slice(MAX_CANDIDATES * 0.9);
  const isReached = ({ lat, lng }: RowRecord): boolean =>
    farthest.some((place) => place.lat === lat && place.lng === lng);
  if (found.length >= MAX_CANDIDATES && (origins.length > 1 || headRecords(reached).some(isReached))) {
    const more = messages(context.language).reach.onlyNearestChecked(MAX_CANDIDATES);
    context.warn("more_places", more, { partial: true });
  }
  const minutes = reached.require("minutes");
  return new Table(
    reached.columns,
    reached.head.toSorted((a, b) => Number(a[minutes]) - Number(b[minutes])),
  );
}

function describe(value: Table, language: string, wording: Wording): string | undefined {
  const rows = headRecords(value, LISTED);
  const [first] = rows;
  const columns = placeColumnsIn(value.handles);
  if (first && columns.lat < 0) {
    const [time, mode] = [
      durationText(Number(first.minutes), language),
      messages(language).route.mode[first.mode as TravelMode],
    ];
    return messages(language).reach.area(time, wording.name(wording.argument("from")) || String(first.origin), mode);
  }
  const { rowCount } = value;
  const rest = rowCount - rows.length;
  const lines = rows.map((row, index) => {
    const own = textIn(value.head[index] ?? [], labelColumn(value, columns));
    const name = wording.name({ ...row, name: own ?? null }) || "–";
    const time = durationText(Number(row.minutes), language);
    return `${index + 1}. ${name}${messages(language).reach.about(time)}`;
  });
  return [
    messages(language).reach.heading(rowCount),
    ...lines,
    ...(rest > 0 ? [messages(language).answer.more(rest)] : []),
  ].join("\n");
}

export const reachable = defineStep({
  name: "REACHABLE",
  summary: "Places within a travel time; with no places, the area.",
  input: z.object({
    query: z.string().min(1).optional().describe("The kind of place to look for."),
    table: table().optional().describe("Places to choose from, with `lat` and `lng`."),
    from: places({ orHere: true }).describe("The start, or several that must all get there in time; `GPS` by default."),
    minutes: z.number().positive().max(1440).describe("The longest journey."),
    mode: z
      .enum(TRAVEL_MODES)
      .optional()
      .meta({ default: "walk up to 20 minutes, else drive" })
      .describe("By default `walk` up to 20 minutes, else `drive`."),
    at: z.string().optional().describe("When to leave, for `transit`; now by default."),
  }),
  output: table(),
  columnsHint: "the places' columns, minutes, maps_url",
  columns(known) {
    if (!known.has("table") && !known.has("query")) return AREA_COLUMNS.map(({ header }) => header);
    const given = known.columns("table");
    return given && [...new Set([...given, "minutes", "maps_url"])];
  },
  needs: ["routing"],
  uses: ["places"],
  check,
  needsColumns: true,
  roles: { query: "category" },
  examples: [
    { question: "ここから車で90分以内の温泉は？", program: 'SPOTS=REACHABLE(query="温泉", minutes=90, mode="drive")' },
    {
      question: "How far can I cycle from Utrecht in half an hour?",
      program: 'AREA=REACHABLE(from="Utrecht", minutes=30, mode="bike")',
    },
    {
      question: "渋谷駅と恵比寿駅のどちらからも歩いて15分で行ける書店",
      program: 'SPOTS=REACHABLE(query="書店", from=["渋谷駅", "恵比寿駅"], minutes=15, mode="walk")',
    },
    {
      question: "Which customers can a van from Leeds get to in 45 minutes?",
      tables: { CUSTOMERS: ["name", "address"] },
      program: 'PINS=GEOCODE(query=CUSTOMERS)\nCLOSE=REACHABLE(table=PINS, from="Leeds", minutes=45, mode="drive")',
    },
    {
      question: "Which parks can I get to by bus within half an hour on Sunday at 11?",
      program: 'SPOTS=REACHABLE(query="park", minutes=30, mode="transit", at="sunday 11:00")',
    },
    {
      question: "その中で歩いて10分以内なのはどれ？",
      tables: { PREVIOUS: ["name", "lat", "lng"] },
      program: 'CLOSE=REACHABLE(table=PREVIOUS, minutes=10, mode="walk")',
    },
  ],
  describe,
  async run({ query, table, from: [origin, ...others], minutes, at, ...input }, context) {
    if (query && table) throw new StepError(ONE_SOURCE, { code: "invalid_argument" });
    if (others.length >= MAX_ORIGINS)
      throw new StepError(`\`from\` takes at most ${MAX_ORIGINS} places.`, { code: "invalid_argument" });
    if (!origin) {
      context.warn("no_place", "REACHABLE had no place to start from.");
      return new Table([], []);
    }
    const mode = input.mode ?? (minutes <= LONGEST_WALK_MINUTES ? "walk" : "drive");
    if (!input.mode) {
      const how = messages(context.language).route.mode[mode];
      context.warn("assumed_mode", messages(context.language).reach.assumedMode(how));
    }
    const { routing: router, places: finder } = context.providers;
    const departAt = at ? await (await import("./travel/route-times.ts")).momentAt(at, origin, context) : undefined;
    const reach: Reach = { origins: [origin, ...others], minutes, mode, router, departAt };
    warnOfCentres(reach.origins, farthestMetres(reach), context);

    if (table) return rowsWithinReach(table, reach, context);
    if (query) {
      if (!finder)
        throw new StepError(`No source of places is set up to search for "${query}". ${PLACES_SETUP}`, {
          code: "missing_setting",
        });
      return searchWithinReach(query, finder, reach, context);
    }
    const area = (await areaWithinReach(reach, context)) as Cell | undefined;
    const names = reach.origins.map(({ name }) => name).join(", ");
    return new Table(AREA_COLUMNS, area ? [[names, mode, minutes, area]] : []);
  },
});

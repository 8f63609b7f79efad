import { z } from "zod";
import { TRAVEL_MODES } from "../../kit/geo.ts";
import { defineStep, StepError, table } from "../../kit/steps.ts";
import { type Column, Table } from "../../kit/values.ts";
import { describeNearest } from "./places/describe.ts";
import { checkSources, sourceOf } from "./places/sources.ts";

const ENGLISH_NAME = { header: "nearest_name_en", type: "text", carried: true } as const;

function addedColumns(hasMode: boolean, hasRadius: boolean): Omit<Column, "handle">[] {
  return [
    { header: "nearest_name", type: "text" },
    { header: "nearest_m", type: "integer" },
    ...(hasMode ? [{ header: "nearest_minutes", type: "number" } as const] : []),
    ...(hasRadius ? [{ header: "nearby_count", type: "integer" } as const] : []),
  ];
}

export const nearest = defineStep({
  name: "NEAREST",
  summary: "The nearest place to each row.",
  input: z.object({
    table: table().describe("Rows with `lat` and `lng`. A row never matches itself."),
    query: z.string().min(1).optional().describe("A kind of place, a name or an OpenStreetMap tag."),
    among: table().optional().describe("Places to choose from, in place of `query`."),
    radius_m: z.number().positive().optional().describe("Counts the places within it. The nearest may lie outside."),
    mode: z.enum(TRAVEL_MODES).optional().describe("Takes the quickest of the three closest, and adds its time."),
    at: z.string().optional().describe("When to leave, for `transit`; now by default."),
  }),
  output: table(),
  columnsHint: "its columns, nearest_name, nearest_m; nearest_minutes with mode; nearby_count with radius_m",
  columns(known) {
    const given = known.columns("table");
    const added = addedColumns(known.has("mode"), known.has("radius_m")).map(({ header }) => header);
    return given && [...new Set([...given, ...added])];
  },
  uses: ["places", "routing"],
  check: (known) => checkSources(known, ["table", "among"]),
  needsColumns: true,
  roles: { query: "category" },
  examples: [
    {
      question: "Which of our clinics have a bus stop within 300 m?",
      tables: { CLINICS: ["name", "address"] },
      program: [
        "PINS=GEOCODE(query=CLINICS)",
        'NEAR=NEAREST(table=PINS, query="bus stop")',
        'CLOSE=SELECT_ROW(table=NEAR, where="nearest_m <= 300")',
      ].join("\n"),
    },
    {
      question: "物件ごとに1km以内のスーパーを数えて、多い順に並べて",
      tables: { HOMES: ["name", "lat", "lng"] },
      program: [
        'NEAR=NEAREST(table=HOMES, query="スーパー", radius_m=1000)',
        'RANKED=SORT_BY(table=NEAR, by="nearby_count", order="desc")',
      ].join("\n"),
    },
    {
      question: "Assign each customer to the closest warehouse, with the driving time",
      tables: { CUSTOMERS: ["name", "lat", "lng"], WAREHOUSES: ["name", "lat", "lng"] },
      program: 'NEAR=NEAREST(table=CUSTOMERS, among=WAREHOUSES, mode="drive")',
    },
    {
      question: "それぞれの最寄り駅と徒歩の時間も教えて",
      tables: { PREVIOUS: ["name", "lat", "lng"] },
      program: 'NEAR=NEAREST(table=PREVIOUS, query="駅", mode="walk")',
    },
  ],
  describe: describeNearest,
  shows: ["nearest_name", "nearest_m", "nearest_minutes", "nearby_count"],
  async run({ table, radius_m: radiusM, mode, at, ...input }, context) {
    const { places, routing: router } = context.providers;
    const source = sourceOf(input, places);
    if (mode && !router) throw new StepError("`mode` needs a routing provider.", { code: "missing_setting" });
    const { nearestCells } = await import("./places/nearest-columns.ts");
    const cells = await nearestCells(
      table,
      source,
      { radiusM, travel: mode && router && { mode, router, at } },
      context,
    );
    const hasEnglish = cells.some((row) => row.nearest_name_en) || table.handles.includes(ENGLISH_NAME.header);
    const added = [...addedColumns(mode !== undefined, radiusM !== undefined), ...(hasEnglish ? [ENGLISH_NAME] : [])];
    return table.beside(Table.fromRecords(cells, added));
  },
});

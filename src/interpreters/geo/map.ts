import { z } from "zod";
import {
  type ArgumentFault,
  defineStep,
  isMappable,
  type KnownArguments,
  StepError,
  suggest,
  table,
} from "../../kit/steps.ts";
import { messages } from "../../kit/text.ts";
import { handleOf, Table } from "../../kit/values.ts";
import { colourStyle, fixedColour, propertyOf, sizeStyle } from "./map/legend.ts";
import { warnOfUndrawn, withLatLng } from "./map/pins.ts";

const SHAPES_NEED_REGION = "`shapes` needs `region`, the column that names each row's shape.";

function check(known: KnownArguments): ArgumentFault[] {
  if (known.has("shapes") && !known.has("region")) return [{ code: "missing_argument", message: SHAPES_NEED_REGION }];
  const columns = known.columns("table");
  return ["color", "size", "label", "region"].flatMap((argument): ArgumentFault[] => {
    const name = known.literal(argument);
    if (!columns || typeof name !== "string" || columns.includes(name) || columns.includes(handleOf(name))) return [];
    if (argument === "color" && fixedColour(name)) return [];
    return [
      { code: "unknown_column", argument, message: `There is no column \`${name}\`.`, hint: suggest(name, columns) },
    ];
  });
}

function hasAreas({ head, columns }: Table): boolean {
  const shape = columns.findIndex(({ type }) => type === "geometry");
  const types = head.map((row) => (row[shape] as { type?: unknown } | null | undefined)?.type);
  return types.some((type) => type === "Polygon" || type === "MultiPolygon" || type === "GeometryCollection");
}

/** What a choropleth shows when nobody said: the last column of figures, which is where totals are put. */
function likelyMeasure(rows: Table, region: string): string {
  const others = rows.columns.filter(
    ({ handle }, index) => index !== rows.indexOf(region) && handle !== "lat" && handle !== "lng",
  );
  return others.findLast(({ type }) => type === "integer" || type === "number")?.handle ?? "blue";
}

export const map = defineStep({
  name: "MAP",
  summary: "Styles a map by columns; region= shades countries, states or prefectures.",
  input: z.object({
    table: table().describe("Places, shapes, or figures by region."),
    color: z.string().optional().describe("The column to colour by, or one colour such as `red` or `#0072b2`."),
    size: z.string().optional().describe("The column of numbers to size pins by."),
    label: z.string().optional().describe("The column to label with."),
    region: z
      .string()
      .optional()
      .describe("The column that names each row's country, state, province, prefecture or shape."),
    shapes: table().optional().describe("Your own boundaries for `region`: a table with a geometry column."),
  }),
  output: table(),
  specialized: true,
  columns: (known) => {
    const given = known.columns("table");
    return !known.has("region") && given?.includes("lat") && given.includes("lng") ? given : undefined;
  },
  check,
  needsColumns: true,
  examples: [
    {
      question: "都道府県ごとの会員数を色分けした地図にして",
      tables: { MEMBERS: ["氏名", "都道府県"] },
      program:
        'COUNTS=GROUP_BY(table=MEMBERS, by="都道府県")\nSHADED=MAP(table=COUNTS, region="都道府県", color="count")',
    },
    {
      question: "Plot our depots, coloured by operator and sized by capacity",
      tables: { DEPOTS: ["name", "address", "operator", "capacity"] },
      program: 'PINS=GEOCODE(query=DEPOTS)\nSTYLED=MAP(table=PINS, color="operator", size="capacity", label="name")',
    },
    {
      question: "Shade the wards by turnout",
      tables: { VOTES: ["ward", "turnout"], WARDS: ["name", "geometry"] },
      program: 'SHADED=MAP(table=VOTES, region="ward", shapes=WARDS, color="turnout")',
    },
  ],
  describe: ({ rowCount }, language, wording) => {
    const { shown } = messages(language).map;
    return rowCount > 1 ? wording.builtIn(shown) : `${wording.builtIn()}\n${shown}`;
  },
  async run({ table: given, size, label, region, shapes, ...input }, context) {
    if (shapes && !region) throw new StepError(SHAPES_NEED_REGION, { code: "invalid_argument" });
    const needsOutlines = region && (shapes || !hasAreas(given));
    const rows = needsOutlines
      ? await (await import("./map/regions.ts")).withRegions(given, region, shapes, context)
      : await withLatLng(given, context);
    if (!isMappable(rows) && rows.rowCount > 0) {
      throw new StepError("The table has no `lat` and `lng` to draw. GEOCODE it first, or name a `region` column.", {
        code: "invalid_argument",
      });
    }
    if (!needsOutlines) await warnOfUndrawn(rows, context);
    const color = input.color || (region && likelyMeasure(rows, region));
    const caption = label || region;
    const style = {
      ...(color && { color: await colourStyle(rows, color, context) }),
      ...(size && { size: await sizeStyle(rows, size, context) }),
      ...(caption && { label: { column: propertyOf(rows, caption) } }),
    };
    return new Table(rows.columns, rows.storage ?? rows.head, style);
  },
});

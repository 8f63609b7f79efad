import { z } from "zod";
import { defineStep, place, table } from "../../kit/steps.ts";
import { messages } from "../../kit/text.ts";
import { Table } from "../../kit/values.ts";
import { describePlaces, PLACE_DETAILS } from "./places/describe.ts";
import { readerName } from "./places/reader-name.ts";
import { checkSources, sourceOf } from "./places/sources.ts";
import { warnOfCentres } from "./places/warnings.ts";

export const nearby = defineStep({
  name: "NEARBY",
  summary:
    "Places around one point, nearest first, or along a ROUTE, in the order passed. open_at keeps unknown hours, unless open_only.",
  input: z.object({
    query: z.string().min(1).optional().describe("A kind of place, a name or an OpenStreetMap tag."),
    among: table().optional().describe("Places to choose from, in place of `query`."),
    near: place({ orHere: true })
      .meta({ steplineReplacedBy: "along" })
      .optional()
      .describe("The centre; `GPS` by default."),
    radius_m: z
      .number()
      .positive()
      .optional()
      .describe(
        "The farthest, in a straight line. From a route it is 300 by default, or 1,000 if the route is over 10 km.",
      ),
    open_at: z
      .string()
      .min(1)
      .meta({ steplineTime: true })
      .optional()
      .describe("A time or a day. Adds `open`, which is empty for unknown hours, and `closes`."),
    max: z
      .int()
      .positive()
      .optional()
      .meta({ default: "20 for a query without radius_m" })
      .describe("By default all, or 20 for a `query` without `radius_m`."),
    along: table()
      .optional()
      .describe("A route or a plan, in place of `near`. Adds `along_m`, and `distance_m` is from its line."),
    open_only: z.boolean().optional().describe("With `open_at`, also leaves out places whose hours are unknown."),
  }),
  output: table(),
  columnsHint:
    "name, distance_m, address, lat, lng, the places' own columns; open, closes with open_at; along_m with along",
  columns(known) {
    const given = known.columns("among");
    const added = [...(known.has("along") ? ["along_m"] : []), ...(known.has("open_at") ? ["open", "closes"] : [])];
    return given && [...new Set([...given, "distance_m", ...added])];
  },
  uses: ["places"],
  check: (known) => checkSources(known, ["among"]),
  needsColumns: true,
  roles: { query: "category" },
  examples: [
    { question: "この辺で今開いている薬局は？", program: 'SPOTS=NEARBY(query="薬局", near=GPS, open_at="now")' },
    { question: "Where is the closest post office?", program: 'SPOT=NEARBY(query="post office", near=GPS, max=1)' },
    {
      question: "金沢駅から800m以内に銀行はいくつある？",
      program:
        'SPOTS=NEARBY(query="銀行", near="金沢駅", radius_m=800)\nTOTAL=COUNT(items=SPOTS)\nDONE=RESULT(var=TOTAL, say="金沢駅から800m以内の銀行は{TOTAL}件です。{\'最寄りは{SPOTS[0].name}（{SPOTS[0].distance_m}）です。\' if TOTAL else \'\'}")',
    },
    { question: "Museums near Utrecht", program: 'SPOTS=NEARBY(query="Museums", near="Utrecht")' },
    { question: "Libraries near me", program: 'SPOTS=NEARBY(query="Libraries", near=GPS)' },
    { question: "倉敷の近くの公園は？", program: 'SPOTS=NEARBY(query="公園", near="倉敷")' },
    {
      question: "Our three depots closest to Bristol",
      tables: { DEPOTS: ["name", "address"] },
      program: 'PINS=GEOCODE(query=DEPOTS)\nCLOSE=NEARBY(among=PINS, near="Bristol", max=3)',
    },
    {
      question: "Any bakeries around the second one?",
      tables: { PREVIOUS: ["name", "lat", "lng"] },
      program: 'SPOTS=NEARBY(query="bakery", near=PREVIOUS[1])',
    },
    {
      question: "その中で日曜の朝9時に開いているところだけ",
      tables: { PREVIOUS: ["name", "lat", "lng", "opening_hours"] },
      program: 'OPEN=NEARBY(among=PREVIOUS, near=PREVIOUS[0], open_at="sunday 09:00")',
    },
    {
      question: "Is there a bakery on the way if I walk to the Rijksmuseum?",
      program: 'WAY=ROUTE(to="Rijksmuseum", mode="walk")\nSPOTS=NEARBY(query="bakery", along=WAY)',
    },
    {
      question: "その道の途中に今やってる本屋はある？",
      tables: { PREVIOUS: ["origin", "destination", "lat", "lng", "geometry"] },
      program: 'SPOTS=NEARBY(query="本屋", along=PREVIOUS, open_at="now")',
    },
    {
      question: "How many places of each kind are in our list?",
      variables: ["PLACES"],
      program:
        'KINDS=SQL(query="SELECT category, count(*) AS places FROM PLACES GROUP BY category ORDER BY places DESC")',
    },
    {
      question: "登録してある場所のうち、300円以下で入れるところを近い順に",
      variables: ["PLACES"],
      program: 'CHEAP=SELECT_ROW(table=PLACES, where="price <= 300")\nSPOTS=NEARBY(among=CHEAP, near=GPS, max=10)',
    },
  ],
  describe: describePlaces,
  shows: PLACE_DETAILS,
  async run({ near, along, radius_m: radiusM, open_at, open_only: openOnly, max, ...input }, context) {
    const source = sourceOf(input, context.providers.places);
    if (along || !near) {
      const { placesAlong } = await import("./places/along.ts");
      return placesAlong(
        source,
        { route: along ?? new Table([], []), radiusM, max, openAt: open_at, openOnly },
        context,
      );
    }
    if (typeof near.destination === "string" && "geometry" in near) {
      const text = messages(context.language).places.aroundRouteEnd(
        readerName({ ...near, name: near.destination }, context.language),
      );
      context.warn("near_route_end", `${text} For places on the way, give the route as \`along\`.`, {
        text,
        choices: [],
      });
    }
    const [{ placesAround }, { openAt }] = await Promise.all([
      import("./places/around.ts"),
      import("./places/conditions.ts"),
    ]);
    const open = open_at === undefined ? undefined : await openAt("open_at", open_at, near, context, openOnly);
    warnOfCentres([near], radiusM, context);
    return placesAround(source, { near, radiusM, max, open }, context);
  },
});

import { z } from "zod";
import { legsOf, type RouteRequest, TRAVEL_MODES, type TravelMode } from "../../kit/geo.ts";
import { defineStep, place, places, StepError, table } from "../../kit/steps.ts";
import { metresBetween, type Place } from "../../kit/values.ts";
import { describeRoute } from "./travel/describe-route.ts";
import { tableOfLegs } from "./travel/leg-table.ts";
import { routeRows } from "./travel/route-rows.ts";

const MAX_STOPS = 100;
const LONGEST_WALK_M = 2000;
const MOST_WAYS = 5;
/** `last`, perhaps after a day: `saturday last`, `明日の終電`. */
const LAST = /^(.{0,40}?)[ の]?(?:last(?: (?:train|bus|connection))?|終電|終バス|最終(?:電車|バス|便)?)$/i;
const ONE_TIME = "Give `at` or `arrive_by`, not both.";

const COLUMNS = [
  { header: "origin", type: "text" },
  { header: "destination", type: "text" },
  { header: "mode", type: "text" },
  { header: "distance_m", type: "integer" },
  { header: "minutes", type: "number" },
  { header: "estimated", type: "boolean" },
  { header: "depart", type: "text" },
  { header: "arrive", type: "text" },
  { header: "lat", type: "number" },
  { header: "lng", type: "number" },
  { header: "maps_url", type: "text" },
  { header: "geometry", type: "geometry" },
] as const;

const AVOID_WORDS = [
  ["tolls", /^(?:tolls?|toll[ _]roads?|有料(?:道路)?)$/i],
  ["highways", /^(?:(?:high|motor|free|express)ways?|高速(?:道路)?)$/i],
  ["ferries", /^(?:ferry|ferries|フェリー|船)$/i],
  ["stairs", /^(?:stairs|steps|階段)$/i],
] as const;

function avoidedKind(words: string): string {
  return AVOID_WORDS.find(([, pattern]) => pattern.test(words.trim()))?.[0] ?? words.trim();
}

/** A leg of an earlier route stands for its end, and has that place's name in `destination`. */
function named(point: Place): Place {
  const { name, lat, lng, destination } = point;
  return name === `${lat},${lng}` && typeof destination === "string" ? { ...point, name: destination } : point;
}

function likelyMode(points: readonly Place[], avoid: readonly string[]): TravelMode {
  const metres = legsOf(points).reduce((sum, [from, to]) => sum + metresBetween(from, to), 0);
  return metres > LONGEST_WALK_M || avoid.includes("tolls") || avoid.includes("highways") ? "drive" : "walk";
}

export const route = defineStep({
  name: "ROUTE",
  summary: "The way between places, with distance and minutes.",
  input: z.object({
    from: place({ orHere: true }).describe("The start; `GPS` by default."),
    to: place().describe("The end."),
    via: places().optional().describe("Stops on the way, in order."),
    mode: z
      .enum(TRAVEL_MODES)
      .optional()
      .meta({ default: "walk up to 2 km, else drive" })
      .describe("By default `walk` up to 2 km in a straight line, else `drive`."),
    at: z
      .string()
      .meta({ steplineTime: true })
      .optional()
      .describe("When to leave, by the clocks at the start. `last` or `saturday last` is that day's last connection."),
    arrive_by: z.string().meta({ steplineTime: true }).optional().describe("When to arrive, by the clocks at the end."),
    avoid: z.array(z.string().max(100)).max(10).optional().describe("`tolls`, `highways`, `ferries` or `stairs`."),
    alternatives: z
      .int()
      .min(1)
      .max(MOST_WAYS)
      .transform((count) => Math.max(count, 2))
      .optional()
      .describe("The most ways to give, the best first, told apart by `option`. At least one other is looked for."),
  }),
  output: table(),
  columns: COLUMNS.map(({ header }) => header),
  optionalColumns: ["instruction", "line", "changes", "fare", "currency", "rough_minutes", "option", "via"],
  columnsHint:
    "origin, destination, mode, distance_m, minutes, estimated, depart, arrive, lat, lng; by transit also instruction, line, changes, fare, or with no timetable only rough_minutes; with alternatives also option, via",
  carriesColumns: true,
  shows: ["destination", "minutes", "distance_m"],
  needs: ["routing"],
  check: (known) =>
    known.literal("at") && known.literal("arrive_by")
      ? [{ code: "wrong_type", argument: "arrive_by", message: ONE_TIME }]
      : [],
  examples: [
    { question: "How long is the walk to Nagoya Castle?", program: 'WAY=ROUTE(to="Nagoya Castle", mode="walk")' },
    {
      question: "金沢から高山経由で松本まで、高速を使わず車で行きたい",
      program: 'WAY=ROUTE(from="金沢", to="松本", via=["高山"], mode="drive", avoid=["highways"])',
    },
    {
      question: "明日9時に博多駅に着くには太宰府を何時の電車で出ればいい？",
      program: 'WAY=ROUTE(from="太宰府", to="博多駅", mode="transit", arrive_by="tomorrow 09:00")',
    },
    {
      question: "Cycle me to the closest bakery",
      program: 'SHOP=NEARBY(query="bakery", near=GPS, max=1)\nWAY=ROUTE(to=SHOP, mode="bike")',
    },
    {
      question: "How long is the drive from Lyon to Geneva?",
      program: 'WAY=ROUTE(from="Lyon", to="Geneva", mode="drive")',
    },
    {
      question: "三宮から西神中央への終電は何時？",
      program: 'WAY=ROUTE(from="三宮駅", to="西神中央駅", mode="transit", at="last")',
    },
    {
      question: "What other ways are there to drive from Leeds to York?",
      program: 'WAYS=ROUTE(from="Leeds", to="York", mode="drive", alternatives=3)',
    },
    { question: "How long by taxi to Kenroku-en?", program: 'WAY=ROUTE(to="Kenroku-en", mode="drive")' },
    { question: "小樽から余市まで歩いて何分？", program: 'WAY=ROUTE(from="小樽", to="余市", mode="walk")' },
    {
      question: "Take me to number three instead, walking",
      tables: { PREVIOUS: ["name", "lat", "lng"] },
      program: 'WAY=ROUTE(to=PREVIOUS[2], mode="walk")',
    },
    {
      question: "2番目のところへ自転車で行くと？",
      tables: { PREVIOUS: ["name", "lat", "lng"] },
      program: 'WAY=ROUTE(to=PREVIOUS[1], mode="bike")',
    },
  ],
  describe: describeRoute,
  async run({ from, to, via = [], at, arrive_by, ...input }, context) {
    if (at && arrive_by) throw new StepError(ONE_TIME, { code: "invalid_argument" });
    if (via.length > MAX_STOPS)
      throw new StepError(`\`via\` takes at most ${MAX_STOPS} stops.`, { code: "invalid_argument" });
    const router = context.providers.routing;
    const points = [from, ...via, to].map(named);
    const avoid = [...new Set(input.avoid?.map(avoidedKind))].filter(Boolean);
    const lastOn = LAST.exec(at?.trim() ?? "")?.[1];
    const mode = input.mode ?? (lastOn === undefined ? likelyMode(points, avoid) : "transit");
    if (lastOn !== undefined && mode !== "transit")
      throw new StepError('`at="last"` is the last connection, so it needs `mode="transit"`.', {
        code: "invalid_argument",
      });

    let times: Partial<RouteRequest> = {};
    if (at || arrive_by) {
      const { lastConnection, momentAt } = await import("./travel/route-times.ts");
      const searchesLast = router.honours?.(mode, points).includes("last") ?? false;
      if (lastOn !== undefined) times = await lastConnection(lastOn, from, searchesLast, context);
      else if (at) times = { departAt: await momentAt(at, from, context) };
      else if (arrive_by) times = { arriveBy: await momentAt(arrive_by, to, context) };
    }
    const rows = await routeRows({ ...times, points, mode, avoid }, input.alternatives, router, context);
    return tableOfLegs(rows, COLUMNS);
  },
});

import { z } from "zod";
import { TRAVEL_MODES } from "../../kit/geo.ts";
import { defineStep, place, places, table } from "../../kit/steps.ts";
import { COLUMNS, timeline } from "./trip/timeline.ts";
import { MOST_DAYS } from "./trip/trip.ts";

const PLAN_HEADERS = COLUMNS.map(({ header }) => header);

export const planTrip = defineStep({
  name: "PLAN_TRIP",
  summary: "A timed plan that visits every `must` and as many `optional` places as fit.",
  input: z.object({
    start: place({ orHere: true }).describe("Where each day begins; the user's location by default."),
    end: place().optional().meta({ default: "start" }).describe("Where the last day ends; `start` by default."),
    depart: z
      .string()
      .meta({ steplineTime: true })
      .optional()
      .meta({ default: "09:00" })
      .describe("When to set out, in the time zone of `start`; 09:00 by default."),
    return_by: z
      .string()
      .meta({ steplineTime: true })
      .optional()
      .meta({ default: "18:00" })
      .describe("When to be at `end`, in the same zone; by default 18:00, or as much later as it takes."),
    must: places().optional().describe("Places that have to be visited."),
    optional: places().optional().describe("Places to visit if there is time. A `score` column weighs them."),
    stay_minutes: z
      .number()
      .min(0)
      .max(1440)
      .optional()
      .meta({ default: 60 })
      .describe("Time at a place whose row gives none; 60 by default."),
    mode: z
      .enum(TRAVEL_MODES)
      .optional()
      .meta({ default: "walk up to 2 km, else drive" })
      .describe("By default `walk` when every place is within 2 km, else `drive`."),
    days: z.int().min(1).max(MOST_DAYS).optional().describe("How many days, each night being spent at `start`."),
  }),
  output: table(),
  needs: ["routing"],
  columns: PLAN_HEADERS,
  check: (known) =>
    known.has("must") || known.has("optional")
      ? []
      : [{ code: "missing_argument", message: "PLAN_TRIP needs places to visit, as `must` or `optional`." }],
  examples: [
    {
      question:
        "Plan Saturday on foot from Nara Station, 9:30 to 5pm: Todai-ji and Kasuga Taisha, and Isuien if there's time",
      program:
        'PLAN=PLAN_TRIP(start="Nara Station", depart="saturday 09:30", return_by="17:00", must=["Todai-ji", "Kasuga Taisha"], optional=["Isuien"], mode="walk")',
    },
    {
      question: "明日8時に金沢駅を出て、兼六園と近江町市場を45分ずつ見て、15時までに小松空港に着きたい",
      program:
        'PLAN=PLAN_TRIP(start="金沢駅", end="小松空港", depart="tomorrow 08:00", return_by="15:00", must=["兼六園", "近江町市場"], stay_minutes=45)',
    },
    {
      question: "長崎駅を拠点に、2日間で近くの博物館をできるだけ回るプランを作って",
      program:
        'SPOTS=NEARBY(query="博物館", near="長崎駅", max=10)\nPLAN=PLAN_TRIP(start="長崎駅", optional=SPOTS, days=2)',
    },
    {
      question: "Drop the aquarium from that plan",
      tables: { PREVIOUS: PLAN_HEADERS },
      program: `KEPT=SELECT_ROW(table=PREVIOUS, where="name NOT ILIKE '%aquarium%'")\nPLAN=PLAN_TRIP(start=PREVIOUS[0], must=KEPT)`,
    },
    {
      question: "同じプランを自転車で回ると？",
      tables: { PREVIOUS: PLAN_HEADERS },
      program: 'PLAN=PLAN_TRIP(start=PREVIOUS[0], must=PREVIOUS, mode="bike")',
    },
  ],
  describe: timeline,
  async run(request, context) {
    const { plan } = await import("./trip/plan.ts");
    return plan(request, context);
  },
});

import { z } from "zod";
import { TRAVEL_MODES } from "../../kit/geo.ts";
import { defineStep, place, placeRows, places, table } from "../../kit/steps.ts";
import { COLUMNS, timeline } from "./trip/timeline.ts";
import { MOST_DAYS } from "./trip/trip.ts";

const PLAN_HEADERS = COLUMNS.map(({ header }) => header);

export const planTrip = defineStep({
  name: "PLAN_TRIP",
  summary:
    "A timed plan that visits every `must` and as many `optional` places as fit. For a day out, give many sights as `optional`, with sightseeing=True. An appointment is [place, time, minutes?].",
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
    optional: places()
      .optional()
      .describe(
        "Places to visit if there is time. A `score` column weighs them. In any row, `earliest` and `latest` bound the start of its visit.",
      ),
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
    days: z.int().min(1).max(MOST_DAYS).optional().describe("How many days."),
    sightseeing: z
      .boolean()
      .optional()
      .describe(
        "Plans a visitor's day: well-known sights weigh more, stays suit each kind of place, there is a lunch break, and `mode` is `transit` in place of `drive`.",
      ),
    lunch_minutes: z
      .int()
      .min(0)
      .max(240)
      .optional()
      .describe("A break around midday; none by default, or 60 with `sightseeing`."),
    ordered: z.boolean().optional().describe("Visits `must` in the order given."),
    first: place().optional().describe("A place to visit before any other."),
    last: place().optional().describe("A place to visit after all others."),
    appointments: placeRows(
      z.tuple(
        [place(), z.string(), z.number().min(0).max(1440).optional()],
        "each is [place, time] or [place, time, minutes]",
      ),
    )
      .optional()
      .describe("Fixed visits, each `[place, time, minutes?]`. A time with no date is on the first day."),
    nights: places().optional().describe("Where each night is spent; at `start` by default."),
  }),
  output: table(),
  optionalColumns: ["instruction", "fixed", "earliest", "latest", "sightseeing", "lunch_minutes"],
  carriesColumns: true,
  shows: ["arrive", "leave"],
  needs: ["routing"],
  columns: PLAN_HEADERS,
  check: (known) =>
    ["must", "optional", "appointments", "first", "last"].some((name) => known.has(name))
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
        'SPOTS=NEARBY(query="博物館", near="長崎駅", max=10)\nPLAN=PLAN_TRIP(start="長崎駅", optional=SPOTS, days=2, sightseeing=True)',
    },
    {
      question: "Plan a day out in Tokyo from my hotel, 10:00 to 19:00, including Senso-ji",
      program:
        'SIGHTS=NEARBY(query="sights", near=GPS, radius_m=8000, max=500)\nPLAN=PLAN_TRIP(depart="10:00", return_by="19:00", must=["Senso-ji"], optional=SIGHTS, sightseeing=True)',
    },
    {
      question: "鎌倉で午後の半日観光コースを考えて。最初は鶴岡八幡宮がいい",
      program:
        'SIGHTS=NEARBY(query="観光スポット", near="鎌倉駅", radius_m=2000, max=200)\nPLAN=PLAN_TRIP(start="鎌倉駅", depart="13:00", return_by="17:00", first="鶴岡八幡宮", optional=SIGHTS, sightseeing=True)',
    },
    {
      question: "Tomorrow: Osaka Castle, then Shitenno-ji, then Dotonbori, in that order, with a sushi lunch at 12:30",
      program:
        'LUNCH=RESTAURANTS(query="sushi", near="Osaka Castle", at="tomorrow 12:30", max=1)\nPLAN=PLAN_TRIP(depart="tomorrow", must=["Osaka Castle", "Shitenno-ji", "Dotonbori"], ordered=True, appointments=[[LUNCH, "12:30", 60]], sightseeing=True)',
    },
    {
      question: "名古屋から車で2泊3日。1泊目は高山、2泊目は金沢で、白川郷と兼六園に寄りたい",
      program: 'PLAN=PLAN_TRIP(start="名古屋", nights=["高山", "金沢"], must=["白川郷", "兼六園"], mode="drive")',
    },
    {
      question: "Swap the zoo for Nara Park",
      tables: { PREVIOUS: PLAN_HEADERS },
      program: `KEPT=SELECT_ROW(table=PREVIOUS, where="name NOT ILIKE '%zoo%'")\nPLAN=PLAN_TRIP(start=PREVIOUS[0], must=[KEPT, "Nara Park"])`,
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

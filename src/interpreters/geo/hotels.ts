import { z } from "zod";
import { HOTELS_SETUP, type HotelSearch, warnUnchecked } from "../../kit/geo.ts";
import { type CallContext, defineStep, place, StepError, table } from "../../kit/steps.ts";
import { messages } from "../../kit/text.ts";
import type { LatLng } from "../../kit/values.ts";
import { describePlaces, OFFER_DETAILS } from "./places/describe.ts";
import { DEFAULT_PLACES, OFFER_COLUMNS, OFFER_RADIUS_M, placeList } from "./places/place-list.ts";
import { notCovered } from "./places/sources.ts";
import { warnOfCentres } from "./places/warnings.ts";
import { resolveTime, timezoneAt } from "./time/resolve-time.ts";

const MOST_NIGHTS = 90;

/** The days of a stay, by the calendar at the hotel. */
async function stayFrom(
  checkIn: string,
  { nights = 1, party = 1 }: { nights?: number; party?: number },
  near: LatLng,
  { now }: CallContext,
): Promise<HotelSearch["stay"]> {
  const [zone, { DateTime }] = await Promise.all([timezoneAt(near), import("luxon")]);
  const { instant } = await resolveTime(checkIn, { now, timezone: zone });
  const first = DateTime.fromJSDate(instant, { zone }).startOf("day");
  const day = (days: number): string => first.plus({ days }).toISODate() ?? "";
  if (first < DateTime.fromJSDate(now, { zone }).startOf("day"))
    throw new StepError(`\`check_in\` is ${day(0)}, which is past.`, { code: "invalid_argument" });
  return { checkIn: day(0), checkOut: day(nights), party };
}

export const hotels = defineStep({
  name: "HOTELS",
  summary: "Places to stay, for dates, a party or a budget.",
  input: z.object({
    query: z.string().optional().describe("A kind of lodging, a feature or a name."),
    near: place({ orHere: true }).describe("The centre; `GPS` by default."),
    check_in: z
      .string()
      .meta({ steplineTime: true })
      .optional()
      .describe("The day of arrival. With it, only hotels that have a room."),
    nights: z.int().positive().max(MOST_NIGHTS).optional().meta({ default: 1 }).describe("1 by default."),
    party: z.int().positive().optional().describe("How many adults; 1 by default."),
    budget: z.number().positive().optional().describe("The most for a night, in the local currency."),
    radius_m: z.number().positive().optional().meta({ default: OFFER_RADIUS_M }).describe("3,000 by default."),
    max: z.int().positive().optional().meta({ default: DEFAULT_PLACES }).describe("20 by default."),
  }),
  output: table(),
  columnsHint: "name, distance_m, address, lat, lng, price, rating, url",
  needs: ["hotels"],
  roles: { query: "lodging" },
  examples: [
    {
      question: "明日から2泊、松本駅の近くで3人、1泊2万円以内の宿",
      program: 'STAYS=HOTELS(near="松本駅", check_in="tomorrow", nights=2, party=3, budget=20000)',
    },
    {
      question: "The three cheapest hostels near Hiroshima Station on Friday",
      program: [
        'STAYS=HOTELS(query="hostel", near="Hiroshima Station", check_in="friday")',
        'CHEAP=SORT_BY(table=STAYS, by="price", order="asc", limit=3)',
      ].join("\n"),
    },
    {
      question: "Can we stay near the first of those tonight?",
      tables: { PREVIOUS: ["name", "lat", "lng"] },
      program: 'STAYS=HOTELS(near=PREVIOUS[0], check_in="today")',
    },
  ],
  describe: describePlaces,
  shows: OFFER_DETAILS,
  async run(input, context) {
    const { query, near, check_in, nights, party, budget, radius_m: radiusM = OFFER_RADIUS_M } = input;
    const { costsUpTo, placesMeeting } = await import("./places/conditions.ts");
    const finder = context.providers.hotels;
    const stay = check_in ? await stayFrom(check_in, input, near, context) : undefined;
    const undated = Object.entries(stay ? {} : { nights, party }).filter(([, value]) => value !== undefined);
    if (undated.length > 0)
      warnUnchecked(
        undated.map((pair) => pair.join("=")).join(", "),
        messages(context.language).conditions.roomsNeedDate,
        context,
      );
    warnOfCentres([near], radiusM, context);
    const found = await placesMeeting(
      async (max) =>
        (await finder.search({ query, near, radiusM, stay, budget, max }, context)) ??
        notCovered(finder, near, HOTELS_SETUP),
      budget ? [costsUpTo(budget)] : [],
      input.max ?? DEFAULT_PLACES,
      context,
    );
    return placeList(found, near, OFFER_COLUMNS);
  },
});

import { z } from "zod";
import { RESTAURANTS_SETUP, warnUnchecked } from "../../kit/geo.ts";
import { defineStep, place, table } from "../../kit/steps.ts";
import { messages } from "../../kit/text.ts";
import { describePlaces, OFFER_DETAILS } from "./places/describe.ts";
import { DEFAULT_PLACES, OFFER_COLUMNS, OFFER_RADIUS_M, OPEN, placeList } from "./places/place-list.ts";
import { notCovered } from "./places/sources.ts";
import { warnOfCentres } from "./places/warnings.ts";

export const restaurants = defineStep({
  name: "RESTAURANTS",
  summary: "Places to eat, for a time, party or budget.",
  input: z.object({
    query: z.string().optional().describe("A cuisine, a dish or a name."),
    near: place({ orHere: true }).describe("The centre; `GPS` by default."),
    at: z.string().meta({ steplineTime: true }).optional().describe("When it must be open."),
    party: z.int().positive().optional().describe("How many people."),
    budget: z.number().positive().optional().describe("The most for one person, in the local currency."),
    radius_m: z.number().positive().optional().meta({ default: OFFER_RADIUS_M }).describe("3,000 by default."),
    max: z.int().positive().optional().meta({ default: DEFAULT_PLACES }).describe("20 by default."),
  }),
  output: table(),
  columnsHint: "name, distance_m, address, lat, lng, price, rating, url",
  needs: ["restaurants"],
  roles: { query: "food" },
  examples: [
    {
      question: "金曜の19時に博多駅の近くで6人、ひとり4000円までの焼き鳥",
      program: 'SPOTS=RESTAURANTS(query="焼き鳥", near="博多駅", at="friday 19:00", party=6, budget=4000)',
    },
    {
      question: "Somewhere for two to eat near me tomorrow at noon, and how to walk there",
      program: 'SPOT=RESTAURANTS(near=GPS, at="tomorrow 12:00", party=2, max=1)\nWAY=ROUTE(to=SPOT, mode="walk")',
    },
    {
      question: "1つ目の近くでうどんを食べたい",
      tables: { PREVIOUS: ["name", "lat", "lng"] },
      program: 'SPOTS=RESTAURANTS(query="うどん", near=PREVIOUS[0])',
    },
  ],
  describe: describePlaces,
  shows: OFFER_DETAILS,
  async run({ query, near, at, party, budget, radius_m: radiusM = OFFER_RADIUS_M, max = DEFAULT_PLACES }, context) {
    const { costsUpTo, openAt, placesMeeting, seats } = await import("./places/conditions.ts");
    const finder = context.providers.restaurants;
    const conditions = [
      ...(at ? [await openAt("at", at, near, context)] : []),
      ...(party && party > 1 ? [seats(party)] : []),
      ...(budget ? [costsUpTo(budget)] : []),
    ];
    warnOfCentres([near], radiusM, context);
    const found = await placesMeeting(
      async (wanted) =>
        (await finder.search({ query, near, radiusM, max: wanted }, context)) ??
        notCovered(finder, near, RESTAURANTS_SETUP),
      conditions,
      max,
      context,
    );
    if (at && party && found.length > 0)
      warnUnchecked(`party=${party}, at="${at}"`, messages(context.language).conditions.askForTable, context);
    const listed = await placeList(found, near, at ? [...OFFER_COLUMNS, OPEN] : OFFER_COLUMNS);
    return at ? (await import("./trip/mealtime.ts")).withMealtime(listed, at, near, context) : listed;
  },
});

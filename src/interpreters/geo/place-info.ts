import { z } from "zod";
import { PLACE_FIELDS } from "../../kit/geo.ts";
import { defineStep, places, table } from "../../kit/steps.ts";
import { describeInfo } from "./places/describe-info.ts";

export const placeInfo = defineStep({
  name: "PLACE_INFO",
  summary: "What is known of a place: hours, whether it is open, price, phone and more.",
  input: z.object({
    place: places().describe("A place, or several."),
    at: z
      .string()
      .min(1)
      .meta({ steplineTime: true })
      .optional()
      .meta({ default: "now" })
      .describe("The time or day that `open`, `opens` and `closes` are about; now by default."),
    fields: z
      .array(z.enum(PLACE_FIELDS))
      .optional()
      .describe(
        "What the question is about. The answer says only this, and a service that charges by the field is asked for no more.",
      ),
  }),
  output: table(),
  columnsHint:
    "name, address, lat, lng, kind, hours, open, opens, closes, last_entry, price, price_text, phone, url, description, its own columns",
  uses: ["places", "restaurants"],
  shows: ["open", "closes", "price"],
  examples: [
    { question: "兼六園は今日何時まで？", program: 'INFO=PLACE_INFO(place="兼六園", fields=["hours"])' },
    {
      question: "Is the Prado open on Monday?",
      program: 'INFO=PLACE_INFO(place="Prado", at="monday", fields=["hours"])',
    },
    {
      question: "Opening times and ticket price for Himeji Castle",
      program: 'INFO=PLACE_INFO(place="Himeji Castle", fields=["hours", "price"])',
    },
    {
      question: "東大寺と興福寺の拝観料はいくら？",
      program: 'INFO=PLACE_INFO(place=["東大寺", "興福寺"], fields=["price"])',
    },
    { question: "Tell me about Sagrada Familia", program: 'INFO=PLACE_INFO(place="Sagrada Familia")' },
    {
      question: "When does the third one shut, and what is its number?",
      tables: { PREVIOUS: ["name", "lat", "lng"] },
      program: 'INFO=PLACE_INFO(place=PREVIOUS[2], fields=["hours", "phone"])',
    },
  ],
  describe: describeInfo,
  async run({ place, at, fields }, context) {
    const { infoTable } = await import("./places/info.ts");
    return infoTable(place, { at, fields }, [context.providers.places, context.providers.restaurants], context);
  },
});

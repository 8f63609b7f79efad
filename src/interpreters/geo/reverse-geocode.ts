import { z } from "zod";
import { defineStep, place, StepError } from "../../kit/steps.ts";
import { messages } from "../../kit/text.ts";
import { isRecord } from "../../kit/values.ts";
import { readerName } from "./places/reader-name.ts";

export const reverseGeocode = defineStep({
  name: "REVERSE_GEOCODE",
  summary: "The name and address of a point.",
  input: z.object({ at: place({ orHere: true }).describe("The point, or a table of points. By default `GPS`.") }),
  output: z.object({
    name: z.string(),
    address: z.string().nullable(),
    lat: z.number(),
    lng: z.number(),
    precision: z.string(),
  }),
  needs: ["geocoding"],
  examples: [
    { question: "What town am I in?", program: "HERE=REVERSE_GEOCODE(at=GPS)" },
    { question: "北緯33.56、東経133.53はどこ？", program: 'SPOT=REVERSE_GEOCODE(at="33.56,133.53")' },
    {
      question: "Add an address to each sensor",
      tables: { SENSORS: ["id", "lat", "lng"] },
      program: "NAMED=REVERSE_GEOCODE(at=SENSORS)",
    },
  ],
  describe({ name, address, lat, lng, precision }, language, wording) {
    // The centre of a town is not near any one address in it.
    const isAlone = address !== null && (address.includes(name) || (precision !== "exact" && /\d/.test(name)));
    const at = wording.argument("at");
    const called = isRecord(at) && at.name === name ? wording.name(at) : name;
    const where =
      isAlone && called === name ? address : [called, address !== name && address].filter(Boolean).join(", ");
    const { answer, geocoding } = messages(language);
    if (wording.name(at) === answer.here) return geocoding.youAreAt(where, precision === "exact");
    return geocoding.pointIsAt(lat, lng, where, precision === "exact");
  },
  async run({ at }, context) {
    const { geocoding } = context.providers;
    const { lat, lng } = at;
    const found = await geocoding.reverse?.({ lat, lng }, context);
    if (!found) {
      const message = messages(context.language).geocoding.nothingNear(lat, lng, geocoding.name);
      throw new StepError(message, { code: "place_not_found" });
    }
    // These columns replace a row's own, so the point stays where it is and a named row keeps its name.
    const isNamed = at.name !== "" && !/^[-+\d\s.,]+$/.test(at.name.normalize("NFKC"));
    const nearest = readerName(found, context.language);
    const name = isNamed ? at.name : nearest;
    const isCentre = at.precision === "district" || at.precision === "town";
    if (isCentre && /\d/.test(name.normalize("NFKC"))) {
      const text = messages(context.language).geocoding.onlyAreaKnown(name, at.address ?? found.name);
      context.warn("approximate_place", text, { text, subject: name });
    }
    return { name, address: found.address ?? nearest, lat, lng, precision: found.precision ?? "exact" };
  },
});

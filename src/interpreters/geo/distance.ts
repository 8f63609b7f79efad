import { z } from "zod";
import { defineStep, place, places, table } from "../../kit/steps.ts";
import { messages } from "../../kit/text.ts";
import { type LatLng, Table } from "../../kit/values.ts";
import { withCarried } from "./places/carried.ts";
import { wholeMetres } from "./places/place-list.ts";
import { warnOfCentres } from "./places/warnings.ts";

const DIRECTIONS = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
const RADIANS = Math.PI / 180;
const WORDED_ROWS = 10;

const COLUMNS = [
  { header: "origin", type: "text" },
  { header: "name", type: "text" },
  { header: "distance_m", type: "integer" },
  { header: "bearing", type: "integer" },
  { header: "direction", type: "text" },
  { header: "lat", type: "number" },
  { header: "lng", type: "number" },
] as const;

/** Degrees clockwise from north, at the start of the great circle. */
function bearingOf(from: LatLng, to: LatLng): number {
  const [start, end, east] = [from.lat * RADIANS, to.lat * RADIANS, (to.lng - from.lng) * RADIANS];
  const north = Math.cos(start) * Math.sin(end) - Math.sin(start) * Math.cos(end) * Math.cos(east);
  return (Math.atan2(Math.sin(east) * Math.cos(end), north) / RADIANS + 360) % 360;
}

export const distance = defineStep({
  name: "DISTANCE",
  summary: "How far and which way each place in `to` lies, in a straight line.",
  input: z.object({
    from: place({ orHere: true }).describe("The start; `GPS` by default."),
    to: places().describe("A place, or several."),
  }),
  output: table(),
  columns: COLUMNS.map(({ header }) => header),
  carriesColumns: true,
  uses: ["geocoding"],
  shows: ["distance_m", "direction"],
  examples: [
    { question: "How far is Oslo from Bergen as the crow flies?", program: 'GAP=DISTANCE(from="Bergen", to="Oslo")' },
    { question: "函館はここからどっちの方角？", program: 'GAP=DISTANCE(to="函館")' },
    {
      question: "Which is closer to me, the Louvre or the Pantheon?",
      program: 'GAPS=DISTANCE(to=["Louvre", "Pantheon"])\nRANKED=SORT_BY(table=GAPS, by="distance_m")',
    },
  ],
  describe(value, language, wording) {
    if (value.rowCount === 0 || value.rowCount > WORDED_ROWS) return undefined;
    const lines = value.head.map((cells) => {
      const row = Object.fromEntries(value.handles.map((handle, column) => [handle, cells[column] ?? null]));
      const say = (handle: string): string => wording.cell(handle, row[handle]);
      return messages(language).places.lies(wording.name(row), say("distance_m"), say("direction"), say("origin"));
    });
    return lines.join("\n");
  },
  run({ from, to }, context) {
    const records = to.map((end) => {
      const metres = wholeMetres(from, end);
      // Between two towns, their centres are what is meant.
      if (from.precision !== end.precision) warnOfCentres([from, end], metres, context);
      const bearing = bearingOf(from, end);
      const heading = metres > 0 && {
        bearing: Math.round(bearing) % 360,
        direction: DIRECTIONS[Math.round(bearing / 45) % 8],
      };
      return { origin: from.name, name: end.name, distance_m: metres, ...heading, lat: end.lat, lng: end.lng };
    });
    return withCarried(Table.fromRecords(records, COLUMNS), to);
  },
});

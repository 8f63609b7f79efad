import { z } from "zod";
import { defineStep, table } from "../../kit/steps.ts";
import { messages } from "../../kit/text.ts";
import { Table } from "../../kit/values.ts";
import { headRecords } from "./travel/wording.ts";

const COLUMNS = [
  { header: "instruction", type: "text" },
  { header: "street", type: "text" },
  { header: "distance_m", type: "integer" },
  { header: "minutes", type: "number" },
  { header: "line", type: "text" },
  { header: "headsign", type: "text" },
  { header: "from_stop", type: "text" },
  { header: "to_stop", type: "text" },
  { header: "depart", type: "text" },
  { header: "arrive", type: "text" },
  { header: "fare", type: "number" },
  { header: "currency", type: "text" },
  { header: "lat", type: "number" },
  { header: "lng", type: "number" },
  { header: "maps_url", type: "text" },
  { header: "geometry", type: "geometry" },
] as const;

export const directions = defineStep({
  name: "DIRECTIONS",
  summary: "The turns and rides of a ROUTE or a plan, in words.",
  input: z.object({
    route: table().describe("Rows of `ROUTE` or `PLAN_TRIP`. Of several options, the first is used."),
  }),
  output: table(),
  columns: COLUMNS.map(({ header }) => header),
  shows: ["instruction"],
  needs: ["routing"],
  examples: [
    {
      question: "Give me walking directions to Sapporo Clock Tower",
      program: 'WAY=ROUTE(to="Sapporo Clock Tower", mode="walk")\nTURNS=DIRECTIONS(route=WAY)',
    },
    {
      question: "松山市駅から道後温泉までの乗り換えと道順を教えて",
      program: 'WAY=ROUTE(from="松山市駅", to="道後温泉", mode="transit")\nTURNS=DIRECTIONS(route=WAY)',
    },
    {
      question: "Step by step for the second option, please",
      tables: { PREVIOUS: ["origin", "destination", "mode", "distance_m", "minutes", "lat", "lng", "option"] },
      program: "TURNS=DIRECTIONS(route=PREVIOUS[1])",
    },
  ],
  describe(value, language, wording) {
    const rows = headRecords(value);
    const lines = rows.map((row, index) => {
      const fare = row.fare ? messages(language).directions.fare(wording.cell("fare", row.fare, row)) : "";
      return `${rows.length > 1 ? `${index + 1}. ` : ""}${row.instruction}${fare}`;
    });
    if (rows.length === 1 || rows.some(({ line, minutes }) => line !== null || minutes === null))
      return lines.join("\n");
    const [time = "", distance = ""] = ["minutes", "distance_m"].map((handle) =>
      wording.cell(
        handle,
        rows.reduce((sum, row) => sum + Number(row[handle]), 0),
      ),
    );
    return [...lines, messages(language).directions.inAll(time, distance)].join("\n");
  },
  async run({ route }, context) {
    const { directionRows } = await import("./travel/direction-rows.ts");
    return Table.fromRecords(await directionRows(await route.records(), context.providers.routing, context), COLUMNS);
  },
});

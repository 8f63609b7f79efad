import { planTrip } from "../../../../src/interpreters/geo/plan-trip.ts";
import { Table } from "../../../../src/runtime/values/table.ts";
import { recordsOf, run } from "../../../support/run.ts";

/** Sunday 6 June 2027, 08:00, in Kyoto. */
export const NOW = new Date("2027-06-05T23:00Z");

/** A place on one street through Kyoto, some minutes north of the hotel for `streetRouter`. */
export const at = (minutes, name, more = {}) => ({ name, lat: 35 + minutes / 1000, lng: 135.76, ...more });
export const HOTEL = at(0, "Hotel");

/** Takes a minute for each 0.001° of latitude, twice that on foot, and knows no way to `island`. */
export function streetRouter({ island } = {}) {
  const between = (from, to, mode) => {
    if (island && (from.name === island) !== (to.name === island)) return null;
    const minutes = Math.round(Math.abs(from.lat - to.lat) * 1000);
    return { metres: 111 * minutes, seconds: 60 * minutes * (mode === "walk" ? 2 : 1) };
  };
  return {
    name: "street",
    matrix: async (origins, destinations, mode) =>
      origins.map((from) => destinations.map((to) => between(from, to, mode))),
    route: async ({ points, mode }) =>
      points.slice(1).map((to, index) => ({
        ...between(points[index], to, mode),
        line: { type: "LineString", coordinates: [points[index], to].map(({ lat, lng }) => [lng, lat]) },
      })),
  };
}

export const tableOf = (places) => Table.fromRecords(places);

/** Runs PLAN_TRIP by bike from the hotel, with `rest` as its further arguments. */
export function planWith({ start = HOTEL, end, must, optional, ...options }, rest = "") {
  const given = Object.entries({
    start,
    end,
    must: must && tableOf(must),
    optional: optional && tableOf(optional),
  }).filter(([, value]) => value);
  const written = [...given.map(([name]) => `${name}=${name.toUpperCase()}`), 'mode="bike"', rest].filter(Boolean);
  return runPlan(`PLAN=PLAN_TRIP(${written.join(", ")})`, {
    variables: Object.fromEntries(given.map(([name, value]) => [name.toUpperCase(), value])),
    ...options,
  });
}

export function runPlan(program, options = {}) {
  return run(program, { steps: [planTrip], providers: { routing: streetRouter() }, now: NOW, ...options });
}

/** A plan's rows, as "10:00-11:00 Temple" for a visit and "06-07 09:00 Hotel" for either end of a day. */
export function linesOf(result) {
  if (!result.value?.rows) throw new Error(`No plan: ${result.answer}`);
  return recordsOf(result).map(({ kind, name, arrive, leave }) =>
    kind === "visit"
      ? `${arrive.slice(11, 16)}-${leave.slice(11, 16)} ${name}`
      : `${arrive.slice(5, 10)} ${arrive.slice(11, 16)} ${name}`,
  );
}

export const visitsOf = (result) => recordsOf(result).filter(({ kind }) => kind === "visit");
export const warningOf = ({ warnings }, code) => warnings.find((warning) => warning.code === code)?.message;

import { createHash } from "node:crypto";
import ical from "ical-generator";
import { messages } from "../messages/index.ts";
import { OptionsError } from "../runtime/errors.ts";
import { coordinateFault } from "../runtime/values/place.ts";
import type { Cell, RowRecord } from "../runtime/values/table.ts";
import { numberOf } from "../runtime/values/value.ts";
import { creditsOf, type Exportable, languageOf, tableOf } from "./exportable.ts";

/** A time without its offset could be anywhere's. */
const ZONED = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::[\d.]+)?(?:Z|[+-]\d\d:\d\d)$/;
/** The name of a point that has no other. */
const COORDINATES = /^-?[\d.]+, ?-?[\d.]+$/;

function timeIn(cell: Cell | undefined): Date | undefined {
  return typeof cell === "string" && ZONED.test(cell) && !Number.isNaN(Date.parse(cell)) ? new Date(cell) : undefined;
}

/** Control characters have no escape in a calendar, and some readers take them for the end of a line. */
function textIn(cell: Cell | undefined): string {
  return typeof cell === "string" ? cell.replace(/\r\n?/g, "\n").replace(/[^\P{Cc}\n]/gu, " ") : "";
}

/** A visit lasts from arriving to leaving, and a journey from departing to arriving. */
function spanOf(row: RowRecord): { start: Date; end: Date; summary: string } | undefined {
  const [depart, arrive, leave] = [row.depart, row.arrive, row.leave].map(timeIn);
  if (arrive && leave) return { start: arrive, end: leave, summary: textIn(row.name) };
  if (!depart || !arrive) return undefined;
  const summary = [row.origin ?? row.from_stop, row.destination ?? row.to_stop].map(textIn).join(" → ");
  return { start: depart, end: arrive, summary };
}

/** A plan's stops, or a timed route's legs, as iCalendar events. */
export async function writeIcs(result: Exportable, notes: Set<string>): Promise<string> {
  const rows = await tableOf(result).records();
  const calendar = ical({ prodId: { company: "Stepline", product: "Stepline" } });
  const { trip } = messages(languageOf(result));
  for (const [index, row] of rows.entries()) {
    const span = spanOf(row);
    if (!span) continue;
    if (index === 0 && COORDINATES.test(span.summary)) span.summary = trip.setOut("").trim();
    else if (row.name === rows[0]?.name && COORDINATES.test(span.summary)) span.summary = trip.back("").trim();
    const [lat = NaN, lng = NaN] = [row.lat, row.lng].map((cell) => numberOf(cell ?? null));
    const title = textIn(row.address) || textIn(row.name ?? row.destination ?? row.from_stop);
    const details = [row.instruction, row.hours, row.maps_url, ...creditsOf(result)].map(textIn).filter(Boolean);
    calendar.createEvent({
      ...span,
      // With no end, an event is a moment. An end must be later than the start.
      end: span.end > span.start ? span.end : null,
      // Importing the same plan twice then adds nothing.
      id: `${createHash("sha256")
        .update(JSON.stringify([span, lat, lng, row.kind]))
        .digest("hex")
        .slice(0, 32)}@stepline`,
      description: details.join("\n") || null,
      location: title ? { title, ...(!coordinateFault({ lat, lng }) && { geo: { lat, lon: lng } }) } : null,
    });
  }
  const events = calendar.length();
  if (events === 0)
    throw new OptionsError("There is nothing to put in a calendar: it takes a plan, or a route with its times.");
  if (events < rows.length) notes.add(`Left out for want of times: ${rows.length - events} of ${rows.length} rows.`);
  return `${calendar.toString()}\r\n`;
}

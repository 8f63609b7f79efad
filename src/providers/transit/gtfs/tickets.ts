import { type Feed, fareKey, type Ticket } from "../timetable.ts";
import type { Archive } from "./archive.ts";

export async function readTickets(archive: Archive): Promise<Pick<Feed, "tickets" | "fareRules">> {
  if (archive.has("fare_products") && !archive.has("fare_attributes"))
    archive.note("fares in the Fares v2 files are not read", "fare_products.txt");
  const tickets = new Map<string, { ticket: Ticket; keys: Set<string>; zones: Set<string> }>();
  await archive.read("fare_attributes", ["fare_id", "price", "currency_type"], (row) => {
    const currency = row.text("currency_type").toUpperCase();
    if (!/^[A-Z]{3}$/.test(currency)) throw row.fault(`currency_type is "${currency}", not a code such as EUR.`);
    const ticket = {
      amount: row.number("price"),
      currency,
      agency: row.text("agency_id") || undefined,
      changes: row.optionalNumber("transfers"),
      validSeconds: row.optionalNumber("transfer_duration") || undefined,
    };
    tickets.set(row.text("fare_id"), { ticket, keys: new Set(), zones: new Set() });
  });
  await archive.read("fare_rules", ["fare_id"], (row) => {
    const known = tickets.get(row.text("fare_id"));
    if (!known) return archive.note("rules for unknown fares were left out", row.text("fare_id"));
    known.keys.add(fareKey(row.text("route_id"), row.text("origin_id"), row.text("destination_id")));
    if (row.text("contains_id")) known.zones.add(row.text("contains_id"));
  });

  const all = [...tickets.values()];
  // A fare with no rule is the flat fare, unless other fares have rules: it is then only one that nothing uses.
  const unruled = all.some(({ keys }) => keys.size > 0) ? [] : [fareKey("", "", "")];
  const fareRules: Record<string, number[]> = {};
  for (const [index, { keys }] of all.entries())
    for (const key of keys.size > 0 ? keys : unruled) fareRules[key] = [...(fareRules[key] ?? []), index];
  return {
    tickets: all.map(({ ticket, zones }) => (zones.size > 0 ? { ...ticket, zones: [...zones] } : ticket)),
    fareRules,
  };
}

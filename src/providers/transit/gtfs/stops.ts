import { at, type Stop, type Timetable } from "../timetable.ts";
import type { Archive } from "./archive.ts";
import type { Namer } from "./translations.ts";

const STATION = 1;
const [TIMED, MINIMUM_TIME, IMPOSSIBLE] = [1, 2, 3];
const NARROWING = ["from_route_id", "to_route_id", "from_trip_id", "to_trip_id"];

/** Adds the stops and stations, and gives the index for each id. */
export async function readStopsFile(
  archive: Archive,
  nameOf: Namer,
  { stops }: Timetable,
): Promise<Map<string, number>> {
  const indexes = new Map<string, number>();
  const parents = new Map<number, string>();
  await archive.read("stops", ["stop_id", "stop_name", "stop_lat", "stop_lon"], (row) => {
    const id = row.text("stop_id");
    if (row.choice("location_type", 4) > STATION) return;
    const point = row.text("stop_lat") || row.text("stop_lon") ? row.point("stop_lat", "stop_lon") : undefined;
    if (!point || (point.lat === 0 && point.lng === 0)) return archive.note("stops with no position were left out", id);
    const first = indexes.get(id);
    if (first !== undefined) {
      const { lat, lng } = at(stops, first);
      if (lat !== point.lat || lng !== point.lng) throw row.fault(`stop_id "${id}" is already that of another stop.`);
      return;
    }
    indexes.set(id, stops.length);
    parents.set(stops.length, row.text("parent_station"));
    const name = nameOf(row, "stops", "stop_name", id) ?? { text: "" };
    const [platform, zone] = [row.text("platform_code") || undefined, row.text("zone_id") || undefined];
    stops.push({ id, name, ...point, platform, zone });
  });
  for (const [index, parent] of parents) {
    const [stop, station] = [at(stops, index), parent ? indexes.get(parent) : undefined];
    const above: Stop | undefined = station === undefined ? undefined : stops[station];
    const isOwnName = stop.name.text && (stop.name.translations || stop.name.text !== above?.name.text);
    const name = isOwnName ? stop.name : (above?.name ?? { text: stop.id });
    stops[index] = { ...stop, name, station, zone: stop.zone ?? above?.zone };
  }
  return indexes;
}

/** A rule for a station holds for each of its stops, unless they have one of their own. */
export async function readTransfers(
  archive: Archive,
  indexes: ReadonlyMap<string, number>,
  { stops, transfers }: Timetable,
): Promise<void> {
  const children = new Map<number | undefined, number[]>();
  for (const index of indexes.values()) {
    const { station } = at(stops, index);
    if (station !== undefined) children.set(station, [...(children.get(station) ?? []), index]);
  }
  const rules = new Map<string, { rank: number; transfer: Timetable["transfers"][number] }>();
  await archive.read("transfers", ["transfer_type"], (row) => {
    const type = row.choice("transfer_type", 5);
    const ids = [row.text("from_stop_id"), row.text("to_stop_id")];
    if (type > IMPOSSIBLE || NARROWING.some((column) => row.text(column)))
      return archive.note("transfers between particular routes or trips are not applied", ids.join(" to "));
    const [from, to] = ids.map((id) => indexes.get(id));
    if (from === undefined || to === undefined)
      return archive.note("transfers at unknown stops were left out", ids.join(" to "));
    const given = row.optionalNumber("min_transfer_time") ?? (type === TIMED ? 0 : undefined);
    if (given === undefined && type <= MINIMUM_TIME) return;
    const seconds = type === IMPOSSIBLE ? null : Math.max(0, given ?? 0);
    const rank = Number(!children.has(from)) + Number(!children.has(to));
    for (const one of children.get(from) ?? [from])
      for (const other of children.get(to) ?? [to])
        if (rank >= (rules.get(`${one} ${other}`)?.rank ?? 0))
          rules.set(`${one} ${other}`, { rank, transfer: [one, other, seconds] });
  });
  for (const { transfer } of rules.values()) transfers.push(transfer);
}

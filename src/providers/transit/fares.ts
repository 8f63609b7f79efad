import type { Fare } from "../routing/leg-steps.ts";
import type { Hop } from "./raptor.ts";
import { at, fareKey, type Ticket, type Timetable } from "./timetable.ts";

interface Purchase {
  readonly fares: readonly (Fare | undefined)[];
  readonly unknown: number;
  readonly total: number;
}

/** What is paid on boarding each hop, with the cheapest tickets that cover the most hops. */
export function faresOf(hops: readonly Hop[], timetable: Timetable): readonly (Fare | undefined)[] {
  const cheapest: Purchase[] = [{ fares: [], unknown: 0, total: 0 }];
  for (let end = 1; end <= hops.length; end++) {
    const before = at(cheapest, end - 1);
    const choices = cheapest.flatMap(({ fares, unknown, total }, start) =>
      ticketsFor(hops.slice(start, end), timetable).map(({ amount, currency }) => ({
        fares: [
          ...fares,
          ...hops.slice(start, end).map((_, index) => ({ amount: index === 0 ? amount : 0, currency })),
        ],
        unknown,
        total: total + amount,
      })),
    );
    const unpriced = { ...before, fares: [...before.fares, undefined], unknown: before.unknown + 1 };
    cheapest.push(
      at(
        [...choices, unpriced].sort((one, other) => one.unknown - other.unknown || one.total - other.total),
        0,
      ),
    );
  }
  return at(cheapest, hops.length).fares;
}

/** The tickets of which one covers all these hops. */
function ticketsFor(hops: readonly Hop[], timetable: Timetable): Ticket[] {
  const routes = hops.map(({ pattern }) => at(timetable.routes, pattern.route));
  const { feed } = at(routes, 0);
  if (routes.some((route) => route.feed !== feed)) return [];
  const { tickets, fareRules } = at(timetable.feeds, feed);
  const zones = hops.flatMap(({ pattern, board, alight }) =>
    pattern.calls.slice(board, alight + 1).map(({ stop }) => at(timetable.stops, stop).zone ?? ""),
  );
  const passed = new Set(zones.filter(Boolean));
  const allowed = routes.map(({ id }) =>
    [id, ""].flatMap((route) =>
      [zones[0] ?? "", ""].flatMap((origin) =>
        [zones.at(-1) ?? "", ""].flatMap((destination) => fareRules[fareKey(route, origin, destination)] ?? []),
      ),
    ),
  );
  const elapsed = at(hops, hops.length - 1).depart - at(hops, 0).depart;
  return at(allowed, 0)
    .filter((ticket) => allowed.every((each) => each.includes(ticket)))
    .map((ticket) => at(tickets, ticket))
    .filter(
      ({ agency, changes = Infinity, validSeconds = Infinity, zones }) =>
        hops.length - 1 <= changes &&
        elapsed <= validSeconds &&
        routes.every((route) => !agency || !route.agency || route.agency === agency) &&
        (!zones || (zones.length === passed.size && zones.every((zone) => passed.has(zone)))),
    );
}

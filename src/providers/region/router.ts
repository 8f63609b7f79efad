import type { LatLng } from "../../runtime/values/place.ts";
import { estimateRouter } from "../routing/estimate-router.ts";
import { waysBy } from "../routing/legs.ts";
import type { Condition, Router, TravelMode } from "../routing/router.ts";

/** A router that knows only some places, and is loaded on first use. */
export interface Network {
  readonly name: string;
  /** The modes that it has data for, each with the conditions that it honours. */
  readonly modes: Readonly<Partial<Record<TravelMode, readonly Condition[]>>>;
  covers(point: LatLng): boolean;
  load(): Promise<Router>;
}

/** Travel by the first network that has the mode and covers every point, and else by `beyond`. */
export function overNetworks(networks: readonly Network[], beyond: Router): Router {
  const networkFor = (mode: TravelMode, points: readonly LatLng[] = []): Network | undefined =>
    networks.find(({ modes, covers }) => modes[mode] && points.every(covers));
  const routerFor = async (mode: TravelMode, points: readonly LatLng[]): Promise<Router> =>
    networkFor(mode, points)?.load() ?? beyond;
  const names = networks.map(({ name }) => name);
  return {
    name: [...names, ...(beyond === estimateRouter ? [] : [beyond.name])].join(", "),
    estimates: (mode, points) => !networkFor(mode, points) && (beyond.estimates?.(mode, points) ?? false),
    affordableCells: (mode, points) => (networkFor(mode, points) ? undefined : beyond.affordableCells?.(mode, points)),
    honours: (mode, points) => networkFor(mode, points)?.modes[mode] ?? beyond.honours?.(mode, points) ?? [],
    route: async (request, context) => (await routerFor(request.mode, request.points)).route(request, context),
    alternatives: async (request, count, context) =>
      waysBy(await routerFor(request.mode, request.points), request, count, context),
    async area(origin, minutes, mode, context, departAt) {
      const router = await routerFor(mode, [origin]);
      return (
        router.area?.(origin, minutes, mode, context, departAt) ?? estimateRouter.area(origin, minutes, mode, context)
      );
    },
    /** One point outside does not cost the others their real times. */
    async matrix(origins, destinations, mode, context, departAt) {
      const network = networkFor(mode);
      const isInside = (point: LatLng): boolean => network?.covers(point) ?? false;
      const isOutside = (point: LatLng): boolean => !isInside(point);
      const [from, to] = [origins.filter(isInside), destinations.filter(isInside)];
      if (!network || from.length === 0 || to.length === 0)
        return beyond.matrix(origins, destinations, mode, context, departAt);
      const ask = async (router: Router, rows: readonly LatLng[], columns: readonly LatLng[]) =>
        rows.length > 0 && columns.length > 0 ? router.matrix(rows, columns, mode, context, departAt) : [];
      const [within, leaving, outside] = await Promise.all([
        ask(await network.load(), from, to),
        ask(beyond, from, destinations.filter(isOutside)),
        ask(beyond, origins.filter(isOutside), destinations),
      ]);
      const next = { inside: 0, outside: 0 };
      return origins.map((origin) => {
        if (isOutside(origin)) return outside[next.outside++] ?? [];
        const [near, far] = [within[next.inside]?.values(), leaving[next.inside++]?.values()];
        return destinations.map((point) => (isInside(point) ? near : far)?.next().value ?? null);
      });
    },
  };
}

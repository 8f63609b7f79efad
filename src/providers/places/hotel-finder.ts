import type { CallContext } from "../../runtime/steps/context.ts";
import type { LatLng, Place } from "../../runtime/values/place.ts";

export interface HotelSearch {
  /** A kind of lodging, a feature or a name. Without it, any hotel. */
  readonly query?: string;
  readonly near: LatLng;
  readonly radiusM: number;
  /** With it, only hotels that have a room. Dates are `YYYY-MM-DD`. */
  readonly stay?: { readonly checkIn: string; readonly checkOut: string; readonly party: number };
  /** The most for a night, in the local currency: for the whole party with a `stay`, otherwise the lowest listed rate. */
  readonly budget?: number;
  readonly max: number;
}

/** Hotels with prices, links and vacancies. */
export interface HotelFinder {
  readonly name: string;
  /** Nearest first, or `undefined` where the finder has no coverage. It warns of conditions that it cannot check. */
  search(search: HotelSearch, context: CallContext): Promise<readonly Place[] | undefined>;
}

// Geocoders, place finders and routers.

export type * from "../providers/geocoding/geocoder.ts";
export { nearness } from "../providers/geocoding/geocoder.ts";
export { nameKey } from "../providers/geocoding/name-key.ts";
export { HOTELS_SETUP, PLACES_SETUP, RESTAURANTS_SETUP } from "../providers/places/from-settings.ts";
export type { HotelSearch } from "../providers/places/hotel-finder.ts";
export { labelColumn, placeColumnsIn, pointIn, textIn } from "../providers/places/place-columns.ts";
export { DERIVED, factIn, feeIn, type OwnPlace } from "../providers/places/place-facts.ts";
export * from "../providers/places/place-finder.ts";
export { warnUnchecked } from "../providers/places/warnings.ts";
export { estimateRouter, estimateTravel } from "../providers/routing/estimate-router.ts";
export { ROUTING_SETUP } from "../providers/routing/from-settings.ts";
export type * from "../providers/routing/leg-steps.ts";
export { legsOf, stagesOf, waysBy } from "../providers/routing/legs.ts";
export * from "../providers/routing/router.ts";
export { NOTABLE_GAP_M } from "../providers/routing/snapping.ts";
export { tryInTurn } from "../runtime/executing/try-in-turn.ts";
export { ADDRESS_PARTS, type Attempt, attemptsFor } from "../runtime/values/row-address.ts";

// The entry `stepline/kit`. All of it is a promise, so it is only what outside steps and providers need.
// Built-in steps import the files beside this one, which are split by topic so that heavy parts load on first use.

export { z } from "zod";
export { inLanguage } from "../messages/index.ts";
export type { GeocodeQuery, Geocoder } from "../providers/geocoding/geocoder.ts";
export { fetchJson } from "../providers/http.ts";
export type { PlaceFinder, PlaceSearch } from "../providers/places/place-finder.ts";
export type { LegStep } from "../providers/routing/leg-steps.ts";
export type { Leg, RouteRequest, Router, Travel, TravelMode } from "../providers/routing/router.ts";
export type { SearchEngine, SearchHit, SearchRequest } from "../providers/search/search-engine.ts";
export { Service, ServiceError } from "../providers/service.ts";
export { endsTheRun, StepError } from "../runtime/errors.ts";
export { generateJson } from "../runtime/model/generate-json.ts";
export { anyValue, expression, place, places, raw, sql, sqlList, table } from "../runtime/steps/arguments.ts";
export type { CallContext, StepContext } from "../runtime/steps/context.ts";
export type { Example, Step } from "../runtime/steps/step.ts";
export { CustomValue } from "../runtime/values/custom-value.ts";
export { type LatLng, metresBetween, type Place } from "../runtime/values/place.ts";
export { Table } from "../runtime/values/table.ts";
export { distanceText, durationText } from "../text/format.ts";
export { defineStep } from "./define-step.ts";

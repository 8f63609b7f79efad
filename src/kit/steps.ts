// Declaring a step, its context, its failures and its model calls.

export { type Page, type PageReader, READINGS } from "../providers/pages/page-reader.ts";
export { hasColumn } from "../runtime/checking/known.ts";
export { suggest } from "../runtime/checking/suggest.ts";
export { endsTheRun, messageOf, OptionsError, StepError } from "../runtime/errors.ts";
export { exceeded } from "../runtime/executing/budget.ts";
export { describeValue, invalid } from "../runtime/executing/operators.ts";
export { mentionsIn } from "../runtime/executing/resolve-places.ts";
export type { Locate } from "../runtime/executing/run.ts";
export { SLOTS } from "../runtime/executing/start-variables.ts";
export { generateJson } from "../runtime/model/generate-json.ts";
export type { Model } from "../runtime/model/model.ts";
export { CHART_KINDS } from "../runtime/results/chart-spec.ts";
export { isMappable } from "../runtime/results/geojson.ts";
export { redact } from "../runtime/results/redact.ts";
export * from "../runtime/steps/arguments.ts";
export type * from "../runtime/steps/context.ts";
export { shapeOf } from "../runtime/steps/signature.ts";
export type * from "../runtime/steps/step.ts";
export { isEmpty } from "../runtime/values/value.ts";
export { defineStep } from "./define-step.ts";

import { configure, type EngineOptions } from "./config.ts";
import { assembleEngine, type Engine } from "./engine/index.ts";

/**
 * Makes an engine from its options and the environment's settings. Rejects with `OptionsError` when they are wrong.
 *
 * @example
 * import { createEngine } from "stepline";
 *
 * const engine = await createEngine({ tables: { SHOPS: { path: "shops.csv" } } });
 * const result = await engine.ask("Which shop sold the most?");
 * console.log(result.answer);
 * await engine.close();
 */
export async function createEngine(options: EngineOptions = {}): Promise<Engine> {
  return assembleEngine(await configure(options, { embedded: false }));
}

export { z } from "zod";
export type { Suggestion, Suggestions, SuggestOptions } from "./engine/suggest/options.ts";
export { defineStep } from "./kit/define-step.ts";
export type { AskOptions, RunOptions, TableInput } from "./options.ts";
export type { Diagnostic } from "./parser/diagnostic.ts";
export type { EndpointInput } from "./providers/endpoints/endpoint.ts";
export type { McpServerInput } from "./providers/mcp/server-input.ts";
export type { Providers } from "./providers/providers.ts";
export { type Connector, defineConnector } from "./providers/sources/connector.ts";
export type { SourceInput } from "./providers/sources/from-options.ts";
export { ConflictError, OptionsError, StepError, StoreError } from "./runtime/errors.ts";
export { addTurn, type Turn } from "./runtime/history.ts";
export type { Limits } from "./runtime/limits.ts";
export { generateJson } from "./runtime/model/generate-json.ts";
export type { Model, ModelReply, ModelRequest } from "./runtime/model/model.ts";
export type { Result, RunEvent, TableJson } from "./runtime/results/result.ts";
export { anyValue, expression, place, places, raw, sql, sqlList, table } from "./runtime/steps/arguments.ts";
export type { StepContext } from "./runtime/steps/context.ts";
export type { Example, Step } from "./runtime/steps/step.ts";
export { CustomValue } from "./runtime/values/custom-value.ts";
export type { Place } from "./runtime/values/place.ts";
export { Table } from "./runtime/values/table.ts";
export type { StoreContents } from "./saved/contents.ts";
export type { ProgramDefinition, ProgramParameter, SavedProgram } from "./saved/definition.ts";
export type { Trigger } from "./saved/triggers.ts";
export { asTool } from "./tools/as-tool.ts";
export type { Engine, EngineOptions };

import { z } from "zod";
import { questionSchema, type RunOptions, runFields } from "../../options.ts";
import { exampleSchema } from "../../prompts/examples.ts";
import type { Result } from "../../runtime/results/result.ts";
import { type ProgramDefinition, versionSchema } from "../../saved/definition.ts";
import { inNamespace, keptResult } from "../../saved/examples.ts";
import { saveSchema } from "../../saved/programs.ts";
import { nameIn, type Route, route } from "./route.ts";
import { deletion, savedProgram, storedExample } from "./shapes.ts";

/** Every route that changes the store, so that one guard covers them all. */
export const CHANGING_ROUTES: readonly Route[] = [
  route({
    method: "post",
    path: "/v1/programs/:name/versions",
    operationId: "saveProgram",
    summary: "Save a new version. By default only a program's first is published.",
    input: saveSchema,
    output: savedProgram,
    status: 201,
    handle: ({ programs }, definition, context) => programs.save(nameIn(context), definition as ProgramDefinition),
  }),
  route({
    method: "put",
    path: "/v1/programs/:name/published",
    operationId: "publishProgram",
    summary: "Publish a version, or with null, none.",
    input: z.strictObject({ version: versionSchema.nullable() }),
    output: savedProgram,
    handle: ({ programs }, { version }, context) => programs.publish(nameIn(context), version),
  }),
  route({
    method: "delete",
    path: "/v1/programs/:name",
    operationId: "deleteProgram",
    summary: "Delete a program with all its versions.",
    // So that `?version=2` is refused rather than taken for all of them.
    input: z.strictObject({}),
    output: deletion,
    handle: async ({ programs }, _input, context) => ({ deleted: await programs.delete(nameIn(context)) }),
  }),
  route({
    method: "post",
    path: "/v1/examples",
    operationId: "upsertExample",
    summary: "Store an example, in place of any with the same namespace and id.",
    input: exampleSchema,
    output: storedExample,
    handle: ({ examples }, example) => examples.upsert(example),
  }),
  route({
    method: "post",
    path: "/v1/examples/keep",
    operationId: "keepRun",
    summary: "Store a good run as the example for its question.",
    input: inNamespace.extend({
      question: questionSchema,
      result: keptResult,
      tables: runFields.tables,
      variables: runFields.variables,
    }),
    output: storedExample,
    handle: ({ examples }, { question, result, ...options }) =>
      examples.keep(question, result as Pick<Result, "status" | "program">, options as RunOptions),
  }),
  route({
    method: "post",
    path: "/v1/examples/import",
    operationId: "importExamples",
    summary: "Store every example of a Question: / Program: text, or none.",
    input: inNamespace.extend({ text: z.string() }),
    output: z.object({ imported: z.int() }),
    handle: async ({ examples }, { text, ...options }) => ({ imported: await examples.import(text, options) }),
  }),
  route({
    method: "delete",
    path: "/v1/examples",
    operationId: "deleteExample",
    summary: "Delete a stored example.",
    input: inNamespace.extend({ id: z.string() }),
    output: deletion,
    handle: async ({ examples }, { id, ...options }) => ({ deleted: await examples.delete(id, options) }),
  }),
];

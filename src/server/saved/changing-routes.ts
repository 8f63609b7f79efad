import { z } from "zod";
import { questionSchema, type RunOptions, runFields } from "../../options.ts";
import { exampleSchema } from "../../prompts/examples.ts";
import type { Result } from "../../runtime/results/result.ts";
import { exampleBaseFields } from "../../saved/conflict.ts";
import { contentsSchema, type StoreContents } from "../../saved/contents.ts";
import { type ProgramDefinition, versionSchema } from "../../saved/definition.ts";
import { importOptions, inNamespace, keptResult } from "../../saved/examples.ts";
import { baseSchema, saveSchema } from "../../saved/programs.ts";
import { conflictOptions } from "../../saved/whole-store.ts";
import { nameIn, type Route, route } from "./route.ts";
import { count, deletedItem, deletion, importReport, savedProgram, storedExample } from "./shapes.ts";

/** Every route that changes the store or shows what was deleted, so that one guard covers them all. */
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
    input: baseSchema.extend({ version: versionSchema.nullable() }),
    output: savedProgram,
    handle: ({ programs }, { version, ...base }, context) => programs.publish(nameIn(context), version, base),
  }),
  route({
    method: "delete",
    path: "/v1/programs/:name",
    operationId: "deleteProgram",
    summary: "Delete a program with all its versions.",
    // Strict, so that `?version=2` is refused rather than taken for all of them.
    input: z.strictObject({ baseVersion: count.optional() }),
    output: deletion,
    handle: async ({ programs }, base, context) => ({ deleted: await programs.delete(nameIn(context), base) }),
  }),
  route({
    method: "post",
    path: "/v1/examples",
    operationId: "upsertExample",
    summary: "Store an example, in place of any with the same namespace and id.",
    input: exampleSchema.extend(exampleBaseFields),
    output: storedExample,
    handle: ({ examples }, { baseProgram, ...example }) => examples.upsert(example, { baseProgram }),
  }),
  route({
    method: "post",
    path: "/v1/examples/keep",
    operationId: "keepRun",
    summary: "Store a good run as the example for its question.",
    input: inNamespace.extend({
      ...exampleBaseFields,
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
    input: importOptions.extend({ text: z.string() }),
    output: z.object({ imported: z.int() }),
    handle: async ({ examples }, { text, ...options }) => ({ imported: await examples.import(text, options) }),
  }),
  route({
    method: "delete",
    path: "/v1/examples",
    operationId: "deleteExample",
    summary: "Delete a stored example.",
    input: inNamespace.extend({ id: z.string(), baseProgram: z.string().optional() }),
    output: deletion,
    handle: async ({ examples }, { id, ...options }) => ({ deleted: await examples.delete(id, options) }),
  }),
  route({
    method: "post",
    path: "/v1/store/import",
    operationId: "importStore",
    summary: "Take in all of a store's export, or none of it.",
    input: conflictOptions.extend({ contents: contentsSchema }),
    output: importReport,
    handle: ({ store }, { contents, ...options }) => store.import(contents as StoreContents, options),
  }),
  route({
    method: "get",
    path: "/v1/store/deleted",
    operationId: "listDeleted",
    summary: "List the programs and examples that were deleted or replaced in the last 30 days, newest first.",
    output: z.object({ items: z.array(deletedItem) }),
    handle: async ({ store }) => ({ items: await store.deleted() }),
  }),
  route({
    method: "post",
    path: "/v1/store/restore",
    operationId: "restoreDeleted",
    summary: "Bring back a deleted program or example.",
    input: conflictOptions.extend({ id: z.string() }),
    output: importReport,
    handle: ({ store }, { id, ...options }) => store.restore(id, options),
  }),
  route({
    method: "delete",
    path: "/v1/store/deleted",
    operationId: "purgeDeleted",
    summary: "Erase a deleted program or example for good.",
    input: z.strictObject({ id: z.string() }),
    output: deletion,
    handle: async ({ store }, { id }) => ({ deleted: await store.purge(id) }),
  }),
];

import { z } from "zod";
import { questionSchema, runFields } from "../../options.ts";
import { exampleSchema } from "../../prompts/examples.ts";
import { type CallOptions, callFields } from "../../saved/call.ts";
import { contentsSchema } from "../../saved/contents.ts";
import { inNamespace, searchOptions } from "../../saved/examples.ts";
import { respond } from "../respond.ts";
import { nameIn, type Route, route } from "./route.ts";
import { count, examplePreview, savedProgram, storedExample } from "./shapes.ts";

const PAGE = 100;

/** The routes that leave the store as it is. */
export const READING_ROUTES: readonly Route[] = [
  route({
    method: "get",
    path: "/v1/programs",
    operationId: "listPrograms",
    summary: "List the saved programs: each one's published version, or else its latest.",
    output: z.object({ programs: z.array(savedProgram) }),
    handle: async ({ programs }) => ({ programs: await programs.list() }),
  }),
  route({
    method: "get",
    path: "/v1/programs/:name",
    operationId: "getProgram",
    summary: "Get a version: by default the published one, or else the latest.",
    input: z.strictObject({ version: count.optional() }),
    output: savedProgram,
    handle: ({ programs }, { version }, context) => programs.get(nameIn(context), version),
  }),
  route({
    method: "get",
    path: "/v1/programs/:name/versions",
    operationId: "listProgramVersions",
    summary: "List a program's versions, newest first.",
    output: z.object({ versions: z.array(savedProgram) }),
    handle: async ({ programs }, _input, context) => ({ versions: await programs.versions(nameIn(context)) }),
  }),
  route({
    method: "post",
    path: "/v1/programs/:name/run",
    operationId: "runProgram",
    summary: "Run a saved program, with no planning.",
    input: z.strictObject({ ...callFields, ...runFields }).omit({ variables: true }),
    output: "run",
    handle: ({ programs }, options, context) =>
      respond(context, (live) => programs.run(nameIn(context), { ...(options as CallOptions), ...live })),
  }),
  route({
    method: "get",
    path: "/v1/examples",
    operationId: "listExamples",
    summary: `List one namespace's stored examples, ${PAGE} at a time by default, and name the namespaces.`,
    input: inNamespace.extend({ offset: count.optional(), limit: count.optional() }),
    output: z.object({ examples: z.array(storedExample), total: z.int(), namespaces: z.array(z.string()) }),
    async handle({ examples }, { namespace, offset = 0, limit = PAGE }) {
      const all = await examples.list({ namespace });
      return {
        examples: all.slice(offset, offset + limit),
        total: all.length,
        namespaces: await examples.namespaces(),
      };
    },
  }),
  route({
    method: "post",
    path: "/v1/examples/search",
    operationId: "searchExamples",
    summary: "Find the examples nearest a question.",
    input: searchOptions.extend({ question: questionSchema }),
    output: z.object({ matches: z.array(z.object({ example: storedExample, score: z.number() })) }),
    handle: async ({ examples }, { question, ...options }) => ({ matches: await examples.search(question, options) }),
  }),
  route({
    method: "get",
    path: "/v1/examples/export",
    operationId: "exportExamples",
    summary: "Get one namespace's stored examples as Question: / Program: text.",
    input: inNamespace,
    output: "text",
    handle: async ({ examples }, options, context) =>
      context.text(await examples.export(options), 200, { "x-content-type-options": "nosniff" }),
  }),
  route({
    method: "post",
    path: "/v1/examples/preview",
    operationId: "previewExample",
    summary: "Tell which questions an example would answer, and what it would replace.",
    input: exampleSchema,
    output: examplePreview,
    handle: ({ examples }, example) => examples.preview(example),
  }),
  route({
    method: "get",
    path: "/v1/programs/:name/examples",
    operationId: "listCallingExamples",
    summary: "List the stored examples, of every namespace, that call a program.",
    output: z.object({ examples: z.array(storedExample) }),
    handle: async ({ examples }, _input, context) => ({ examples: await examples.calling(nameIn(context)) }),
  }),
  route({
    method: "get",
    path: "/v1/store/export",
    operationId: "exportStore",
    summary: "Get every version of every program, and the examples of every namespace.",
    output: contentsSchema,
    handle: ({ store }) => store.export(),
  }),
  route({
    method: "get",
    path: "/v1/tables",
    operationId: "listTables",
    summary: "Get the headers of the tables that every program sees.",
    output: z.object({ tables: z.record(z.string(), z.array(z.string())) }),
    handle: async ({ host }) => ({ tables: host?.tables ?? {} }),
  }),
];

import { EXPORT_FORMATS } from "../exports/formats.ts";
import { jsonSchemaOf } from "../options.ts";
import { VERSION } from "../runtime/version.ts";
import { pageReplySchema } from "./page.ts";
import { savedPaths } from "./saved/paths.ts";
import * as schemas from "./schemas.ts";

type Part = Record<string, unknown>;

const COMPONENTS = {
  Ask: schemas.askBody,
  Program: schemas.programBody,
  Export: schemas.exportBody,
  Result: schemas.result,
  Checked: schemas.checked,
  Steps: schemas.stepList,
  Described: schemas.described,
  Page: pageReplySchema,
  Health: schemas.health,
  Refusal: schemas.refusal,
};

const reference = (name: keyof typeof COMPONENTS): Part => ({ $ref: `#/components/schemas/${name}` });
const json = (name: keyof typeof COMPONENTS): Part => ({ "application/json": { schema: reference(name) } });

const REFUSALS = {
  400: { description: "The request is invalid.", content: json("Refusal") },
  401: { description: "The server has keys, and none of them was given.", content: json("Refusal") },
  403: { description: "The key lacks the right, or the origin or host is not allowed.", content: json("Refusal") },
  408: { description: "The body arrived too slowly.", content: json("Refusal") },
  413: { description: "The body is too large.", content: json("Refusal") },
  429: {
    description: "The key is past a limit, or the queue is full.",
    headers: { "Retry-After": { description: "Seconds to wait.", required: true, schema: { type: "integer" } } },
    content: json("Refusal"),
  },
  503: {
    description: "The server is shutting down, or cannot use its store or its temporary folder.",
    content: json("Refusal"),
  },
};

const EVENTS = {
  schema: {
    type: "string",
    description: "`download`, `line`, `pin`, `text` and `step` events, then exactly one `result`.",
  },
};

const RUN_RESPONSES = {
  200: { description: "The run did not fail.", content: { ...json("Result"), "text/event-stream": EVENTS } },
  ...REFUSALS,
  422: { description: "The caller's program failed, or a budget was spent.", content: json("Result") },
  500: { description: "A step has a bug.", content: json("Result") },
  502: { description: "A provider failed, or the model could not repair its program.", content: json("Result") },
  503: {
    description: "A setting is missing, which gives a Result; or the server is shutting down or cannot use its store.",
    content: { "application/json": { schema: { anyOf: [reference("Result"), reference("Refusal")] } } },
  },
  504: { description: "The deadline passed.", content: json("Result") },
};

function post(operationId: string, summary: string, body: "Ask" | "Program", responses: Part): Part {
  const field = body === "Ask" ? "question" : "program";
  const upload = {
    type: "object",
    description:
      "Each file is a table, named by its field. `options` holds the JSON body's other fields, reading options such as `encoding`, and `readings` with those of single files.",
    required: [field],
    properties: { [field]: { type: "string" }, options: { type: "string", contentMediaType: "application/json" } },
    additionalProperties: { type: "string", format: "binary" },
  };
  const content = { ...json(body), "multipart/form-data": { schema: upload } };
  return { post: { operationId, summary, requestBody: { required: true, content }, responses } };
}

function get(operationId: string, summary: string, reply: keyof typeof COMPONENTS, refusals: Part, more?: Part): Part {
  const responses = { 200: { description: "Done.", content: json(reply) }, ...refusals };
  return { get: { operationId, summary, responses, ...more } };
}

const ONE_FILE = {
  type: "object",
  description: "One file. `options` holds reading options such as `encoding`.",
  minProperties: 1,
  properties: {
    file: { type: "string", format: "binary" },
    options: { type: "string", contentMediaType: "application/json" },
  },
};

/** Many readers of OpenAPI cannot compile a Unicode class such as `\p{L}`. The routes still check what is left out. */
function portable(key: string, value: unknown): unknown {
  return key === "pattern" && typeof value === "string" && /\\p\{/i.test(value) ? undefined : value;
}

/** Built from the schemas that the routes validate with. */
export function openApiDocument(baseUrl: string, hasPage: boolean): Part {
  return JSON.parse(JSON.stringify(wholeDocument(baseUrl, hasPage), portable));
}

function wholeDocument(baseUrl: string, hasPage: boolean): Part {
  const { 400: _invalid, 408: _tooSlow, 413: _tooLarge, ...atTheDoor } = REFUSALS;
  const keyless = { security: [] };
  const components = Object.entries(COMPONENTS).map(([name, schema]) => [name, jsonSchemaOf(schema)]);
  const file = {
    description: "The file. The `Stepline-Notes` header holds any notes, as URL-encoded JSON.",
    content: { "*/*": {} },
  };
  return {
    openapi: "3.1.0",
    info: { title: "Stepline", version: VERSION, license: { name: "MIT", identifier: "MIT" } },
    servers: [{ url: baseUrl }],
    security: [{}, { key: [] }],
    paths: {
      "/v1/ask": post("ask", "Have the model write a program for a question, and run it.", "Ask", RUN_RESPONSES),
      "/v1/run": post("run", "Check a program, then run it.", "Program", RUN_RESPONSES),
      "/v1/check": post("check", "Find a program's faults without running it.", "Program", {
        200: { description: "The faults, if any.", content: json("Checked") },
        ...REFUSALS,
      }),
      "/v1/export/{format}": {
        post: {
          operationId: "export",
          summary: "Turn a Result into a file.",
          parameters: [
            { name: "format", in: "path", required: true, schema: { type: "string", enum: EXPORT_FORMATS } },
          ],
          requestBody: { required: true, content: json("Export") },
          responses: { 200: file, ...REFUSALS },
        },
      },
      "/v1/describe": {
        post: {
          operationId: "describe",
          summary: "Show how a table file is read.",
          requestBody: { required: true, content: { "multipart/form-data": { schema: ONE_FILE } } },
          responses: { 200: { description: "A report for each sheet.", content: json("Described") }, ...REFUSALS },
        },
      },
      "/v1/steps": get("steps", "List the steps.", "Steps", atTheDoor),
      ...savedPaths(REFUSALS, RUN_RESPONSES),
      ...(hasPage && { "/v1/page": get("page", "Get the built-in page's settings.", "Page", atTheDoor) }),
      "/healthz": get("health", "Say that the process is up.", "Health", { 403: REFUSALS[403] }, keyless),
      "/readyz": get(
        "ready",
        "Say that the server takes requests.",
        "Health",
        { 403: REFUSALS[403], 503: REFUSALS[503] },
        keyless,
      ),
    },
    components: {
      schemas: Object.fromEntries(components),
      securitySchemes: { key: { type: "http", scheme: "bearer" } },
    },
  };
}

import type { z } from "zod";
import { jsonSchemaOf } from "../../options.ts";
import { SUGGEST_ROUTE } from "../suggest.ts";
import { CHANGING_ROUTES } from "./changing-routes.ts";
import { READING_ROUTES } from "./reading-routes.ts";
import { hasBody, type Route } from "./route.ts";

type Part = Record<string, unknown>;

const REFUSAL = { "application/json": { schema: { $ref: "#/components/schemas/Refusal" } } };
const NOT_FOUND = { 404: { description: "There is no such program or version.", content: REFUSAL } };
const CONFLICT = { 409: { description: "The store no longer holds what the change was based on.", content: REFUSAL } };
const STORE_UNAVAILABLE = { 503: { description: "The store cannot be reached.", content: REFUSAL } };
const NAME = { name: "name", in: "path", required: true, schema: { type: "string" } };
const UPLOAD = {
  type: "object",
  description: "Each file is a table, named by its field. `options` holds the JSON body's fields.",
  properties: { options: { type: "string", contentMediaType: "application/json" } },
  additionalProperties: { type: "string", format: "binary" },
};

const json = (schema: z.ZodType): Part => ({ "application/json": { schema: jsonSchemaOf(schema) } });

function operation(route: Route, refusals: Part, runResponses: Part): Part {
  const { path, operationId, summary, input, output, status = 200 } = route;
  const { properties = {}, required = [] } = input && !hasBody(route) ? jsonSchemaOf(input) : {};
  const query = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    required: required.includes(name),
    schema,
  }));
  const isNamed = path.includes(":name");
  const mayConflict = route.method !== "get" && CHANGING_ROUTES.includes(route);
  const upload = output === "run" && { "multipart/form-data": { schema: UPLOAD } };
  const content = typeof output === "string" ? { "text/plain": { schema: { type: "string" } } } : json(output);
  const own = output === "run" ? runResponses : { [status]: { description: "Done.", content }, ...STORE_UNAVAILABLE };
  return {
    operationId,
    summary,
    parameters: [...(isNamed ? [NAME] : []), ...query],
    ...(input && hasBody(route) && { requestBody: { required: true, content: { ...json(input), ...upload } } }),
    responses: { ...refusals, ...(isNamed && NOT_FOUND), ...(mayConflict && CONFLICT), ...own },
  };
}

/** The OpenAPI paths of saved programs and examples. */
export function savedPaths(refusals: Part, runResponses: Part): Record<string, Part> {
  const paths: Record<string, Part> = {};
  for (const route of [SUGGEST_ROUTE, ...READING_ROUTES, ...CHANGING_ROUTES]) {
    const path = route.path.replace(":name", "{name}");
    paths[path] = { ...paths[path], [route.method]: operation(route, refusals, runResponses) };
  }
  return paths;
}

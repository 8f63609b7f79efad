import { z } from "zod";
import { suggestBody } from "../engine/suggest/options.ts";
import { stateOf } from "./middleware/request-state.ts";
import { type Route, route } from "./saved/route.ts";
import { result } from "./schemas.ts";

export const SUGGEST_ROUTE: Route = route({
  method: "post",
  path: "/v1/suggest",
  operationId: "suggest",
  summary: "Run the published programs whose triggers are due at a time and place.",
  input: suggestBody,
  output: z.object({
    suggestions: z.array(z.object({ name: z.string(), summary: z.string(), result })),
    state: z.string(),
    warnings: result.shape.warnings.optional(),
  }),
  handle(engine, options, context) {
    const request = stateOf(context);
    return request.spend(() => engine.suggest({ ...options, signal: request.signal, access: request.access }));
  },
});

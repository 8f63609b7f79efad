import type { Context, Hono, MiddlewareHandler } from "hono";
import type { z } from "zod";
import type { Engine } from "../../engine/index.ts";
import { validate } from "../../options.ts";
import { readBody, readJson } from "../read-body.ts";
import { sendJson } from "../send.ts";

/** One declaration gives both the route and its OpenAPI description. */
export interface Route<Input = unknown> {
  readonly method: "get" | "post" | "put" | "delete";
  readonly path: string;
  readonly operationId: string;
  readonly summary: string;
  /** The JSON body; for `get` and `delete`, the query string. */
  readonly input?: z.ZodType<Input>;
  /** The JSON reply. `run` is a Result or its events, and also takes tables as uploaded files. */
  readonly output: z.ZodType | "text" | "run";
  readonly status?: 201;
  handle(engine: Engine, input: Input, context: Context): Promise<object>;
}

export function route<Input>(declared: Route<Input>): Route {
  return declared;
}

export const hasBody = ({ method }: Route): boolean => method === "post" || method === "put";
export const nameIn = (context: Context): string => context.req.param("name") ?? "";

async function inputOf(declared: Route, context: Context): Promise<unknown> {
  const { input, output } = declared;
  if (!input) return undefined;
  if (!hasBody(declared)) return validate(input, context.req.query(), "query");
  return output === "run" ? readBody(context, input as z.ZodType<object>) : readJson(context, input);
}

/** `guard` comes before each of the routes. */
export function mount(app: Hono, engine: Engine, routes: readonly Route[], guard?: MiddlewareHandler): void {
  for (const declared of routes) {
    if (guard) app.on(declared.method, declared.path, guard);
    app.on(declared.method, declared.path, async (context) => {
      const reply = await declared.handle(engine, await inputOf(declared, context), context);
      return reply instanceof Response ? reply : sendJson(context, reply, declared.status);
    });
  }
}

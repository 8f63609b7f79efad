import { Hono } from "hono";
import type { Engine } from "../engine/index.ts";
import type { AskOptions, RunOptions } from "../options.ts";
import { describeUpload } from "./describe.ts";
import { exportBodyAs } from "./export.ts";
import { HttpError } from "./middleware/http-error.ts";
import { addMiddleware, type MiddlewareOptions, needsRightToChange, refuse } from "./middleware/index.ts";
import { stateOf } from "./middleware/request-state.ts";
import { tellingOfDownload } from "./model-progress.ts";
import { openApiDocument } from "./openapi.ts";
import { addPage, type PageOptions } from "./page.ts";
import { readBody } from "./read-body.ts";
import { respond } from "./respond.ts";
import { CHANGING_ROUTES } from "./saved/changing-routes.ts";
import { READING_ROUTES } from "./saved/reading-routes.ts";
import { mount } from "./saved/route.ts";
import { askBody, programBody } from "./schemas.ts";
import { SUGGEST_ROUTE } from "./suggest.ts";
import { addTiles } from "./tiles.ts";

export type { ApiKey } from "./middleware/keys.ts";
export type { LogEntry } from "./middleware/log.ts";

export interface AppOptions extends MiddlewareOptions {
  /** The path that requests start with, where no other Hono app mounts this one, as in a Next.js route. */
  readonly basePath?: string;
  /** The settings of the page at the root, or `false` to serve none. */
  readonly page?: PageOptions | false;
}

/**
 * Stepline's HTTP interface, as a Hono app to serve or to mount in another.
 *
 * @example
 * import { serve } from "@hono/node-server";
 * import { createEngine } from "stepline";
 * import { createApp } from "stepline/server";
 *
 * const app = createApp(await createEngine(), { allowedOrigins: ["https://app.example.com"] });
 * serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 8787 });
 */
export function createApp(engine: Engine, { basePath = "/", page = {}, ...middleware }: AppOptions = {}): Hono {
  const app = new Hono().basePath(basePath);
  const guarded = addMiddleware(app, engine, middleware);
  addRoutes(app, guarded);
  mount(app, guarded, [SUGGEST_ROUTE, ...READING_ROUTES]);
  mount(app, guarded, CHANGING_ROUTES, needsRightToChange);
  app.get("/openapi.json", (context) =>
    context.json(openApiDocument(context.req.path.replace(/\/openapi\.json$/, "") || "/", page !== false)),
  );
  const region = engine.host?.streetMap && addTiles(app, engine.host.streetMap);
  const opens = engine.host?.opens.length ? engine.host.opens : undefined;
  if (page) addPage(app, page, { region, hasModel: engine.host?.hasModel, opens });
  refuseOtherMethods(app, basePath);
  app.notFound((context) =>
    refuse(new HttpError(404, "not_found", "There is no such route: see /openapi.json."), context),
  );
  app.onError(refuse);
  return app;
}

function addRoutes(app: Hono, engine: Engine): void {
  app.post("/v1/ask", async (context) => {
    const { question, ...options } = await readBody(context, askBody);
    stateOf(context).question = question;
    return respond(context, (live) =>
      tellingOfDownload(engine.host, live.onEvent, (onEvent) =>
        engine.ask(question, { ...(options as AskOptions), ...live, onEvent }),
      ),
    );
  });
  app.post("/v1/run", async (context) => {
    const { program, ...options } = await readBody(context, programBody);
    return respond(context, (live) => engine.run(program, { ...(options as RunOptions), ...live }));
  });
  app.post("/v1/check", async (context) => {
    const { program, ...options } = await readBody(context, programBody);
    const { signal, access } = stateOf(context);
    return context.json(await engine.check(program, { ...(options as RunOptions), signal, access }));
  });
  app.post("/v1/export/:format", (context) => exportBodyAs(context, context.req.param("format")));
  app.post("/v1/describe", async (context) => context.json(await describeUpload(context)));
  app.get("/v1/steps", async (context) => {
    // Picks up what other servers have published.
    await engine.programs.list().catch(() => []);
    return context.json({ steps: engine.steps() });
  });
}

function refuseOtherMethods(app: Hono, basePath: string): void {
  const routes = app.routes.filter(({ method, path }) => method !== "ALL" && !/\*$|\/assets\//.test(path));
  const depth = basePath.split("/").filter(Boolean).length;
  for (const path of new Set(routes.map((route) => route.path))) {
    const allow = [...new Set(routes.filter((route) => route.path === path).map(({ method }) => method))].join(", ");
    app.all(
      `/${path
        .split("/")
        .slice(depth + 1)
        .join("/")}`,
      () => {
        throw new HttpError(405, "method_not_allowed", `This route takes ${allow}.`, { allow });
      },
    );
  }
}

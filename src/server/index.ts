import { Hono } from "hono";
import type { Engine } from "../engine/index.ts";
import type { ExportInput } from "../exports/exportable.ts";
import { fileNameOf } from "../exports/file-name.ts";
import { EXPORT_FORMATS } from "../exports/formats.ts";
import type { AskOptions, RunOptions } from "../options.ts";
import { OptionsError } from "../runtime/errors.ts";
import { describeUpload } from "./describe.ts";
import { HttpError } from "./middleware/http-error.ts";
import { addMiddleware, type MiddlewareOptions, needsRightToChange, refuse } from "./middleware/index.ts";
import { stateOf } from "./middleware/request-state.ts";
import { tellingOfDownload } from "./model-progress.ts";
import { openApiDocument } from "./openapi.ts";
import { addPage, type PageOptions } from "./page.ts";
import { readBody, readJson } from "./read-body.ts";
import { respond } from "./respond.ts";
import { CHANGING_ROUTES } from "./saved/changing-routes.ts";
import { READING_ROUTES } from "./saved/reading-routes.ts";
import { mount } from "./saved/route.ts";
import { askBody, exportBody, programBody } from "./schemas.ts";
import { paced } from "./send.ts";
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
    const { question, ...options } = await readBody(context.req, askBody);
    stateOf(context).question = question;
    return respond(context, (live) =>
      tellingOfDownload(engine.host, live.onEvent, (onEvent) =>
        engine.ask(question, { ...(options as AskOptions), ...live, onEvent }),
      ),
    );
  });
  app.post("/v1/run", async (context) => {
    const { program, ...options } = await readBody(context.req, programBody);
    return respond(context, (live) => engine.run(program, { ...(options as RunOptions), ...live }));
  });
  app.post("/v1/check", async (context) => {
    const { program, ...options } = await readBody(context.req, programBody);
    const { signal, access } = stateOf(context);
    return context.json(await engine.check(program, { ...(options as RunOptions), signal, access }));
  });
  app.post("/v1/export/:format", async (context) => {
    const format = EXPORT_FORMATS.find((known) => known === context.req.param("format"));
    if (!format) throw new OptionsError(`The format must be one of ${EXPORT_FORMATS.join(", ")}.`);
    const result = await readJson(context.req, exportBody);
    const { exportResult } = await import("../exports/export-result.ts");
    const { bytes, contentType, extension, notes } = await exportResult(result as ExportInput, format);
    const named = result.question
      ? `; filename*=UTF-8''${encodeURIComponent(fileNameOf(result.question, extension))}`
      : "";
    return context.body(paced(context, bytes), 200, {
      "content-length": String(bytes.length),
      "content-type": contentType,
      "content-disposition": `attachment; filename="stepline.${extension}"${named}`,
      "stepline-notes": encodeURIComponent(JSON.stringify(notes)),
    });
  });
  app.post("/v1/describe", async (context) =>
    context.json(await describeUpload(context.req, stateOf(context).caller?.name)),
  );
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

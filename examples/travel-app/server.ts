import { serve } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { createEngine } from "stepline";
import { createApp } from "stepline/server";
import guesthouses from "./guesthouses.ts";

const engine = await createEngine({ steps: [guesthouses], region: "region" });
const app = new Hono().route("/stepline", createApp(engine)).use(serveStatic({ root: "./dist" }));

serve({ fetch: app.fetch, hostname: "127.0.0.1", port: Number(process.env.PORT ?? 3000) }, ({ port }) =>
  console.log(`The travel app is at http://127.0.0.1:${port}`),
);

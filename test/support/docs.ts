import { readdirSync } from "node:fs";

/** The path of every page under docs/. */
export const manualPages = readdirSync("docs", { recursive: true })
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

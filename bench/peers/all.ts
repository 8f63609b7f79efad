// Measures Stepline beside its peers, prints the tables, and rewrites the summary and the chart in docs/speed.md.
// Build first.
// Usage: npx tsx bench/peers/all.ts [ROUNDS]. A round takes about two minutes, nearly all of it simulated waiting.
import { setMaxListeners } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { drawChart } from "./chart.ts";
import { measureImports } from "./imports.ts";
import { CRITICAL_PATH_MS, measureOrchestration } from "./orchestration.ts";
import { boundsTable, type Figures, summaryTable, tasksTable } from "./report.ts";
import { measureTasks } from "./simulated.ts";

const rounds = Number(process.argv[2] ?? 3);
if (!Number.isInteger(rounds) || rounds < 1) throw new Error("The number of rounds must be a whole number from 1.");
// A peer's fan-out adds a listener for each step, and printing Node's warning of that would count against it.
setMaxListeners(0);

const figures: Figures = {
  imports: measureImports(rounds),
  ...(await measureOrchestration(rounds)),
  criticalPathMs: CRITICAL_PATH_MS,
  tasks: await measureTasks(rounds),
};
const summary = summaryTable(figures);
console.log([summary, tasksTable(figures), boundsTable(figures)].join("\n\n"));

const docs = new URL("../../docs/", import.meta.url);
writeFileSync(new URL("speed.svg", docs), drawChart(figures.tasks));
const page = new URL("speed.md", docs);
const [header = ""] = summary.split("\n");
const blocks = readFileSync(page, "utf8").split("\n\n");
const at = blocks.findIndex((block) => block.startsWith(header));
if (at < 0) throw new Error(`docs/speed.md has no table that starts with "${header}".`);
writeFileSync(page, blocks.with(at, summary).join("\n\n"));

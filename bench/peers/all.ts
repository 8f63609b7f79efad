// Times Stepline's own work beside LangGraph.js's and Mastra's, and prints the table in docs/speed.md. Build first.
// Usage: npx tsx bench/peers/all.ts [ROUNDS]
import { setMaxListeners } from "node:events";
import { measureImports } from "./imports.ts";
import { CRITICAL_PATH_MS, measureOrchestration, type Times } from "./orchestration.ts";

const rounds = Number(process.argv[2] ?? 3);
if (!Number.isInteger(rounds) || rounds < 1) throw new Error("The number of rounds must be a whole number from 1.");
// A peer's fan-out adds a listener for each step, and printing Node's warning of that would count against it.
setMaxListeners(0);

const ms = (value: number): string => `${value < 100 ? Number(value.toPrecision(2)) : Math.round(value)} ms`;

function printRow(work: string, { Stepline, ...peers }: Times): void {
  const times = Object.entries(peers).map(([peer, value]) => `${peer} ${ms(value)}`);
  const ratios = Object.values(peers).map((value) => `${(value / Stepline).toPrecision(3)}×`);
  console.log(`| ${work} | ${ms(Stepline)} | ${times.join(", ")} | ${ratios.join(", ")} |`);
}

const imports = measureImports(rounds);
const { branches, chain, fanOut } = await measureOrchestration(rounds);
console.log("| Work | Stepline | Peers | Peer ÷ Stepline |\n|---|---|---|---|");
printRow(`Two branches, ${CRITICAL_PATH_MS} ms at best`, branches);
printRow("10 no-op steps in a row", chain);
printRow("100 no-op steps side by side", fanOut);
printRow("Import", imports);

// Figures as Markdown tables. The summary is the one in docs/speed.md.
import { median } from "../timing.ts";
import type { Times } from "./orchestration.ts";
import type { TaskFigures, Trial } from "./simulated.ts";

export interface Figures {
  readonly tasks: readonly TaskFigures[];
  readonly branches: Times;
  readonly criticalPathMs: number;
  readonly chain: Times;
  readonly fanOut: Times;
  readonly imports: Times;
}

const LOOPS = ["AI SDK", "LangGraph.js"] as const;

export const times = (ratio: number): string => `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`;
export const uncached = ({ input, cached, output }: Trial): number => input - cached + output;
const ms = (value: number): string => `${value < 100 ? Number(value.toPrecision(2)) : Math.round(value)} ms`;

export function markdownTable([header = [], ...rows]: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

type Cost = (trial: Trial) => number;
const time: Cost = (trial) => trial.ms;

/** For each loop, the median over the tasks of its cost against Stepline's. */
function medians(tasks: readonly TaskFigures[], theirs: Cost, ours: Cost = theirs): number[] {
  return LOOPS.map((loop) => median(tasks.map((task) => theirs(task[loop]) / ours(task.Stepline))));
}

function againstLoops(ratios: readonly number[]): string {
  return ratios.map((ratio, at) => `${times(ratio)} (${LOOPS[at]})`).join(", ");
}

export function summaryTable({ tasks, branches, criticalPathMs, chain, fanOut, imports }: Figures): string {
  const loopRow = (work: string, cost: Cost): string[] => {
    const ratios = medians(tasks, cost);
    const [ours, ...theirs] = (["Stepline", ...LOOPS] as const).map((side) => {
      const middle = median(tasks.map((task) => cost(task[side])));
      return cost === time ? ms(middle) : String(Math.round(middle));
    });
    const peers = LOOPS.map((loop, at) => `${loop} ${theirs[at]}`).join(", ");
    return [work, ours ?? "", peers, ratios.map(times).join(", ")];
  };
  const row = (work: string, { Stepline, ...peers }: Times): string[] => [
    work,
    ms(Stepline),
    Object.entries(peers)
      .map(([peer, value]) => `${peer} ${ms(value)}`)
      .join(", "),
    Object.values(peers)
      .map((value) => times(value / Stepline))
      .join(", "),
  ];
  return markdownTable([
    ["Work", "Stepline", "Peers", "Peer ÷ Stepline"],
    loopRow("Ten tasks, simulated: time", time),
    loopRow("Ten tasks, simulated: uncached tokens", uncached),
    row(`Two branches, ${criticalPathMs} ms at best`, branches),
    row("10 no-op steps in a row", chain),
    row("100 no-op steps side by side", fanOut),
    row("Import", imports),
  ]);
}

export function tasksTable({ tasks }: Figures): string {
  const ratios = (task: TaskFigures, cost: Cost): string[] => medians([task], cost).map(times);
  return markdownTable([
    ["Task", "Steps", "Loop's turns", "Stepline's time", ...LOOPS, "Stepline's uncached tokens", ...LOOPS],
    ...tasks.map((task) => [
      task.name,
      String(task.steps),
      String(task["AI SDK"].calls),
      ms(task.Stepline.ms),
      ...ratios(task, time),
      String(uncached(task.Stepline)),
      ...ratios(task, uncached),
    ]),
    ["**Median**", "", "", "", ...medians(tasks, time).map(times), "", ...medians(tasks, uncached).map(times)],
  ]);
}

export function boundsTable({ tasks }: Figures): string {
  const rows: [string, Cost, Cost?][] = [
    ["Time, if Stepline's steps and services took none", time, ({ modelMs }) => modelMs],
    ["Uncached tokens, if Stepline showed no examples", uncached, ({ asked, output }) => asked + output],
    ["All tokens, as on a server without a cache", ({ input, output }) => input + output],
    ["Output tokens", ({ output }) => output],
  ];
  return markdownTable([
    ["Measure", "Peer ÷ Stepline, median"],
    ...rows.map(([label, theirs, ours]) => [label, againstLoops(medians(tasks, theirs, ours))]),
  ]);
}

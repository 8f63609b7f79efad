// The table that the accuracy benches print.
import { bootstrap, type Estimate, wilson } from "../src/evaluation/intervals.ts";
import type { Entry } from "../src/evaluation/journal.ts";
import { corpusBleu } from "../src/evaluation/overlap.ts";

export interface Measured {
  readonly set: string;
  readonly variant: string;
  readonly asked: number;
  readonly entries: readonly Entry[];
  /** It is a single prompt, so it has no program to check. */
  readonly isBaseline: boolean;
}

const mean = <Item>(items: readonly Item[], of: (item: Item) => number | boolean): number =>
  items.reduce((sum, item) => sum + Number(of(item)), 0) / items.length;

function ranged({ value, low, high }: Estimate, scale = 100): string {
  const [a, b, c] = [value, low, high].map((figure) => (scale * figure).toFixed(1));
  return `${a} (${b} to ${c})`;
}

function scoreText(entries: readonly Entry[]): string {
  const counts = entries.flatMap(({ bleu }) => bleu ?? []);
  if (counts.length > 0) {
    const rougeL = bootstrap(entries, (sample) => mean(sample, ({ score }) => score));
    return `ROUGE-L ${ranged(rougeL)}, BLEU ${ranged(bootstrap(counts, corpusBleu), 1)}`;
  }
  const right = entries.filter(({ score }) => score === 1).length;
  return `${right} right, ${ranged(wilson(right, entries.length))}`;
}

/** A paired bootstrap, over the questions that both answered. */
function gapText({ entries }: Measured, auto: Measured | undefined): string {
  const scores = new Map(auto?.entries.map(({ id, score }) => [id, score]));
  const gaps = entries.flatMap(({ id, score }) => (scores.has(id) ? Number(scores.get(id)) - score : []));
  return gaps.length > 0 ? ranged(bootstrap(gaps, (sample) => mean(sample, Number))) : "";
}

/** Scores are percentages, with 95% intervals. */
export function figuresTable(runs: readonly Measured[]): string {
  const rows = runs.map((run) => {
    const { set, variant, asked, entries, isBaseline } = run;
    const start = [set, variant, `${entries.length} of ${asked}`];
    if (entries.length === 0) return start;
    const auto = runs.find((other) => other !== run && other.set === set && other.variant === "auto");
    return [
      ...start,
      scoreText(entries),
      gapText(run, auto),
      isBaseline ? "" : `${entries.filter(({ checkedAtOnce }) => checkedAtOnce).length} of ${entries.length}`,
      mean(entries, ({ usage }) => usage.modelCalls).toFixed(2),
      mean(entries, ({ usage }) => usage.inputTokens + usage.outputTokens).toFixed(0),
    ];
  });
  const header = ["Set", "Variant", "Answered", "Score", "Lead of auto", "First programs check", "Calls", "Tokens"];
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

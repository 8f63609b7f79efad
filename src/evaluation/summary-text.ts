import type { CallCounts } from "./calls.ts";
import type { Estimate } from "./intervals.ts";
import type { Summary } from "./summary.ts";

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

export function withInterval({ value, low, high }: Estimate, show: (value: number) => string): string {
  return `${show(value)} (95% interval ${show(low)} to ${show(high)})`;
}

export function labelled(width: number, rows: readonly (readonly [string, string | false | undefined])[]): string {
  return rows
    .flatMap(([label, text]) => (text ? label.padEnd(width) + text.replaceAll("\n", `\n${" ".repeat(width)}`) : []))
    .join("\n");
}

function missText({ id, question, program, wanted, predicted, reason }: Summary["misses"][number]): string {
  const details = labelled(11, [
    ["  program", program],
    ["  wanted", wanted],
    ["  got", predicted],
    ["  why", reason],
  ]);
  return `Miss ${id}: ${question}\n${details}`;
}

function callsText({ step, wanted, missed, wrongArguments, forbidden, needless }: CallCounts): string {
  return `${step}: ${missed} missed and ${wrongArguments} with wrong arguments of ${wanted} wanted; ${needless} needless of ${forbidden} forbidden`;
}

function figures({ answered, accuracy, overlap, calls, checked, perQuestion }: Summary): string {
  const { modelCalls, inputTokens, outputTokens, seconds } = perQuestion;
  const tokens = `${Math.round(inputTokens)} tokens in, ${Math.round(outputTokens)} out`;
  return labelled(16, [
    ["Accuracy", accuracy && `${withInterval(accuracy, percent)}, ${accuracy.right} of ${accuracy.of}`],
    ["BLEU", overlap && `${withInterval(overlap.bleu, (value) => value.toFixed(1))}, ${overlap.of} sentences`],
    ["ROUGE-L", overlap && withInterval(overlap.rougeL, (value) => value.toFixed(3))],
    ["Calls", calls?.map(callsText).join("\n")],
    [
      "Programs check",
      answered > 0 && `${percent(checked.firstTry)} at the first try, ${percent(checked.inTheEnd)} in the end`,
    ],
    ["Per question", answered > 0 && `${modelCalls.toFixed(2)} model calls, ${tokens}, ${seconds.toFixed(1)} s`],
  ]);
}

/** The misses, then the figures, which thus stay on the screen. */
export function summaryText(summary: Summary, { misses = true } = {}): string {
  const { cases, answered, unanswered } = summary;
  return [
    ...(misses ? summary.misses.map(missText) : []),
    unanswered.map(({ id, reason }) => `Unanswered ${id}: ${reason}`).join("\n"),
    answered < cases && `Incomplete: ${cases - answered} of ${cases} cases have no answer, and are in no figure.`,
    figures(summary),
  ]
    .filter(Boolean)
    .join("\n\n");
}

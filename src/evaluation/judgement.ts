import { type Estimate, wilson } from "./intervals.ts";
import type { Unanswered } from "./run-all.ts";
import { labelled, percent, withInterval } from "./summary-text.ts";

export interface JudgedTurn {
  readonly id: string;
  /** From 1. */
  readonly turn: number;
  readonly question: string;
  /** One for each journal, in their order. */
  readonly answers: readonly {
    readonly answer: string;
    readonly modelCalls: number;
    readonly acceptable: boolean;
    /** It states something false, without a caveat. */
    readonly wrongFact: boolean;
    readonly reason: string;
  }[];
  /** In a comparison: the index of the better answer, or `null` for a tie, and why. */
  readonly preferred?: number | null;
  readonly reason?: string;
}

interface Side {
  readonly journal: string;
  readonly acceptable: Estimate & { readonly count: number };
  readonly wrongFacts: number;
  readonly modelCallsPerTurn: number;
  /** In a comparison: the turns that it won, and their share of those that were no tie. */
  readonly preferred?: Estimate & { readonly count: number };
}

export interface Judgement {
  readonly conversations: number;
  /** Conversations with a verdict. Every figure is of their turns alone. */
  readonly judged: number;
  readonly sides: readonly Side[];
  readonly turns: readonly JudgedTurn[];
  readonly unjudged: readonly Unanswered[];
}

export function tally(journals: readonly string[], heard: Omit<Judgement, "judged" | "sides">): Judgement {
  const { turns } = heard;
  const decided = turns.filter(({ preferred }) => typeof preferred === "number");
  const share = (count: number, of: number) => ({ ...wilson(count, of), count });
  const sideOf = (journal: string, side: number): Side => {
    const answers = turns.flatMap(({ answers }) => answers[side] ?? []);
    const wins = decided.filter(({ preferred }) => preferred === side).length;
    return {
      journal,
      acceptable: share(answers.filter(({ acceptable }) => acceptable).length, answers.length),
      wrongFacts: answers.filter(({ wrongFact }) => wrongFact).length,
      modelCallsPerTurn: answers.reduce((sum, { modelCalls }) => sum + modelCalls, 0) / answers.length,
      ...(decided.length > 0 && { preferred: share(wins, decided.length) }),
    };
  };
  const judged = new Set(turns.map(({ id }) => id)).size;
  return { ...heard, judged, sides: judged > 0 ? journals.map(sideOf) : [] };
}

/** The first journal's answer was faulted, or lost. */
function isLoss({ answers: [own], preferred }: JudgedTurn): boolean {
  return !own?.acceptable || own.wrongFact || preferred === 1;
}

function lossText({ id, turn, question, answers, preferred, reason }: JudgedTurn): string {
  const rows = answers.flatMap(({ answer, acceptable, wrongFact, reason }, side): [string, string][] => [
    [side === 0 ? "  answer" : "  other", answer],
    [
      "  verdict",
      `${acceptable ? "Acceptable" : "Not acceptable"}${wrongFact ? ", with a wrong fact" : ""}. ${reason}`,
    ],
  ]);
  const outcome = preferred === null ? "Tie" : preferred === 0 ? "Won" : "Lost";
  return `${id}, turn ${turn}: ${question}\n${labelled(11, [...rows, ["  outcome", reason && `${outcome}. ${reason}`]])}`;
}

function sideText({ journal, acceptable, wrongFacts, modelCallsPerTurn, preferred }: Side, turns: number): string {
  return `${journal}\n${labelled(16, [
    ["  Acceptable", `${withInterval(acceptable, percent)}, ${acceptable.count} of ${turns} turns`],
    ["  Wrong facts", String(wrongFacts)],
    ["  Preferred", preferred && `${preferred.count} times, ${withInterval(preferred, percent)} without the ties`],
    ["  Model calls", `${modelCallsPerTurn.toFixed(2)} a turn`],
  ])}`;
}

/** The turns to read, then the figures, which thus stay on the screen. */
export function judgementText({ conversations, judged, sides, turns, unjudged }: Judgement): string {
  return [
    ...turns.filter(isLoss).map(lossText),
    unjudged.map(({ id, reason }) => `Unjudged ${id}: ${reason}`).join("\n"),
    judged < conversations &&
      `Incomplete: ${conversations - judged} of ${conversations} conversations have no verdict, and are in no figure.`,
    ...sides.map((side) => sideText(side, turns.length)),
    sides.length > 1 && `Ties: ${turns.filter(({ preferred }) => preferred === null).length}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

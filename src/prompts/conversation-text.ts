import type { Run } from "../runtime/executing/run.ts";
import { turnVariable } from "../runtime/executing/start-variables.ts";
import { previousPosition, type Turn } from "../runtime/history.ts";
import { quoteCell } from "../runtime/values/pipe-table.ts";
import { outlineText, resultText } from "./result-text.ts";
import { tokensIn } from "./tokens.ts";

const LONGEST_QUESTION = 1_000;
const LONGEST_PROGRAM = 1_500;
const LONGEST_ANSWER = 1_200;
const LONGEST_BRIEF = 120;
/** Of the tokens, what `PREVIOUS` may take, and what any older value may. */
const PREVIOUS_SHARE = 0.5;
const OLDER_SHARE = 0.2;
/** Kept for a line on each of the turns that are too old to be shown whole. */
const BRIEF_SHARE = 0.15;

/** The answer that follows says the same. */
const WORDING = /, say=".{40,}$/;

const OUTCOMES: Readonly<Record<string, string>> = {
  needs_input: "You asked back",
  unsupported: "You declined",
  failed: "It failed, and the user read",
};

/** The earlier turns in about `tokens`, the latest in most detail. The last turn and `PREVIOUS` are always there. */
export async function conversationText(history: readonly Turn[], run: Run, tokens: number): Promise<string> {
  const previous = previousPosition(history);
  const shown = new Map<number, string>();
  let left = tokens;
  const newestFirst = [...history.keys()].reverse();
  for (const position of new Set([...newestFirst.slice(0, 1), ...(previous < 0 ? [] : [previous]), ...newestFirst])) {
    const isNeeded = position === previous || position === history.length - 1;
    if (!isNeeded && left <= 0) break;
    const turn = history[position] as Turn;
    const value = (room: number): Promise<string> => valueText(history, position, run, room);
    const share = tokens * (position === previous ? PREVIOUS_SHARE : OLDER_SHARE);
    const whole = wholeText(turn, position, await value(share), tokens);
    const fits = isNeeded || tokensIn(whole) <= left - tokens * BRIEF_SHARE;
    const text = fits ? whole : briefText(turn, position, await value(0));
    left -= tokensIn(text);
    shown.set(position, text);
  }
  return [...shown]
    .sort(([a], [b]) => a - b)
    .map(([, text]) => text)
    .join("\n");
}

function wholeText(
  { question, program, answer, status = "ok" }: Turn,
  position: number,
  value: string,
  most: number,
): string {
  return [
    `Earlier question ${position + 1}: ${question.slice(0, Math.min(LONGEST_QUESTION, most))}`,
    program &&
      `Its program, whose variables are gone:\n${program.slice(0, Math.min(LONGEST_PROGRAM, most)).replace(WORDING, ", say=…)")}`,
    answer && `${OUTCOMES[status] ?? "You answered"}: ${quoteCell(answer, Math.min(LONGEST_ANSWER, most / 4))}`,
    value,
  ]
    .filter(Boolean)
    .join("\n");
}

function briefText({ question }: Turn, position: number, value: string): string {
  return `Earlier question ${position + 1}: ${question.slice(0, LONGEST_BRIEF)}\n${value}`.trim();
}

async function valueText(history: readonly Turn[], position: number, run: Run, tokens: number): Promise<string> {
  const { variables, earlier } = run.input;
  const { withheld, answer } = history[position] as Turn;
  if (withheld) return "Its value may not be kept, so run its lines again if you need it.";
  const isPrevious = position === previousPosition(history);
  const [name, alias] = [...(isPrevious ? ["PREVIOUS"] : []), turnVariable(position)].filter((each) =>
    earlier?.has(each),
  );
  const value = variables.get(name ?? "") ?? null;
  if (name === undefined || value === null) return "";
  const label = alias ? `${name} (also ${alias})` : name;
  if (value === answer) return `${label} is only that text.`;
  return tokens > 0 ? run.within(resultText(label, value, tokens, new Set())) : outlineText(label, value);
}

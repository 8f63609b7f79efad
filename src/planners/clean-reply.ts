import { LOOK } from "../prompts/guidance.ts";
import { withoutReasoning } from "../runtime/model/generate-json.ts";

/** Models also write it as if it were a step. */
const LOOK_LINE = new RegExp(`^[\\s*\`]*(?:\\w+ ?= ?)?${LOOK}(?:\\(\\))?[\\s*\`.]*$`);
const FENCE = /^\s*(?:```|~~~)/;
/** What models put before a line: a label, a number or a bullet. */
const LEAD =
  /^\s*(?:\*{0,2}(?:program|プログラム|(?:step|line) ?\d+)\*{0,2} ?[-:：.]\*{0,2}\s*)?(?:[(（]?[0-9０-９]{1,3}[.)．）:]\s*|[-*•・>](?!\*)\s*)?/i;
const BOLD = /^\*\*(.+?)\*\*(?=\s*[=＝]|$)/;
const ASSIGNMENT = /^[\p{L}_][\p{L}\p{N}\p{M}_＿\\]{0,100}\s*[=＝]/u;
/** Not a line of the language, but plainly meant as one: dropping it would change the program in silence. */
const OTHER_CODE = /^(?:[A-Z][A-Z0-9_\\]+[(（]|[a-z_]+\(\w+=|return [A-Z]|(?:if|elif|else|for|while|def|try)\b.*:\s*$)/;
/** A line that ends in a whole step, after words such as "Then:". */
const AFTER_WORDS = /^[^#=＝]{1,200}?[\s:：`*]([\p{L}_][\p{L}\p{N}_]{0,100} ?= ?[A-Z][A-Z0-9_]+\(.*\))[`*]*[.。]?$/u;
const ASIDE = /^[^=]*?(?:\b(?:alternatively|optionally|or|if|could|example|instead)\b|または|もしくは|例えば)/i;
const CALL = /^[^=＝]*[=＝]\s*[\p{L}_\\]+\s*[(（]/u;
const NEXT_QUESTION = /^\s*(?:question|質問)\s*[:：]/i;
const STRINGS = /"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|“[^”]*”?|「[^」]*」?|#.*/g;

/** The program in a model's reply: what follows its reasoning, in its fenced blocks if it has any, without prose. */
export function cleanReply(reply: string): string {
  const blocks: string[][] = [[]];
  for (const line of withoutReasoning(reply).split(/\r\n?|\n/)) {
    const isOneLineFence = /^\s*```[^`]+```\s*$/.test(line);
    if (isOneLineFence) blocks.push([line], []);
    else if (FENCE.test(line)) blocks.push([]);
    else blocks.at(-1)?.push(line);
  }
  const programs = blocks.map(programLines);
  const inFences = programs.filter((lines, index) => index % 2 === 1 && lines.length > 0);
  // A later block may only show what the program prints.
  const last = inFences.findLast((lines) => lines.some((line) => CALL.test(line))) ?? inFences.at(-1);
  if (!last) return programs.flat().join("\n");
  return inFences.slice(0, inFences.indexOf(last)).reduceRight(withEarlierBlock, last).join("\n");
}

const variableOf = (statement: string): string => ASSIGNMENT.exec(statement)?.[0].slice(0, -1).trim() ?? "";

/** A block that uses what an earlier one sets continues it. Otherwise the earlier one was a draft. */
function withEarlierBlock(later: string[], earlier: string[]): string[] {
  const set = new Set(later.map(variableOf));
  const kept = earlier.filter((statement) => !set.has(variableOf(statement)));
  const used = new Set(later.join("\n").match(/[\p{L}\p{N}_]+/gu));
  return kept.some((statement) => used.has(variableOf(statement))) ? [...kept, ...later] : later;
}

/** One item a statement, however many lines it takes. */
/** Whether a reply has the line that asks to see the results, which `cleanReply` leaves out. */
export function asksToLook(reply: string): boolean {
  return withoutReasoning(reply)
    .split(/\r\n?|\n/)
    .some((line) => LOOK_LINE.test(line));
}

function programLines(lines: readonly string[]): string[] {
  const kept: string[] = [];
  let depth = 0;
  let inLongString = false;
  for (const line of lines) {
    if (!inLongString && kept.length > 0 && NEXT_QUESTION.test(line)) break;
    const bare = line
      .replace(LEAD, "")
      .trim()
      .replace(BOLD, "$1")
      .replace(/^`{1,3}|(?<=[)）])`{1,3}$/g, "");
    const continues: boolean = inLongString || depth > 0;
    const text: string | undefined = continues ? line : codeIn(bare, kept);
    if (text === undefined) continue;
    kept.push(continues ? `${kept.pop()}\n${text}` : text);
    for (const [index, piece] of text.split(/"""|'''/).entries()) {
      if (index > 0) inLongString = !inLongString;
      if (!inLongString) depth = Math.max(0, depth + bracketBalance(piece));
    }
  }
  return kept;
}

function codeIn(line: string, kept: readonly string[]): string | undefined {
  if (LOOK_LINE.test(line)) return undefined;
  if (ASSIGNMENT.test(line) || OTHER_CODE.test(line)) return line;
  const step = ASIDE.test(line) ? undefined : AFTER_WORDS.exec(line)?.[1];
  // An explanation may quote a line again.
  return step && kept.includes(step) ? undefined : step;
}

function bracketBalance(code: string): number {
  const bare = code.replace(STRINGS, "");
  return (bare.match(/[([（［]/g)?.length ?? 0) - (bare.match(/[)\]）］]/g)?.length ?? 0);
}

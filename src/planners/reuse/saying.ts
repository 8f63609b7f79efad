import { printProgram } from "../../parser/print.ts";
import type { Expression } from "../../parser/syntax-tree.ts";
import { splitTemplate } from "../../parser/template.ts";
import type { CheckedLine } from "../../runtime/checking/checker.ts";
import { positionsOf, type Slot } from "./find-slots.ts";
import { lower } from "./wording.ts";

/** How a template's program words its answer. It is kept apart, as a program can be reused where its words cannot. */
export interface Saying {
  readonly argument: string;
  readonly expression: Expression;
  readonly language: string;
  /** What the question that it was written for has in each slot. */
  readonly own: readonly string[];
}

/** A figure or a name, which may have followed from a slot, as "France" does from "Lyon". */
const PARTICULAR =
  /\d+|(?<![.!?:]\s|^|\n)\b\p{Lu}\p{Ll}+|\b(?:two|three|four|five|six|ten)\b|\p{Script=Katakana}{2,}|[二三四五六七八九十]|\p{Script=Han}+[都道府県市区町村駅]/gu;
/** A verdict that no condition chooses was written by someone who had seen the result. */
const VERDICT = /\b(yes|no|not|none|than|(quick|fast|near|clos|cheap)er)\b|はい|いいえ|ません|ほうが|方が/i;
/** Words that say nothing about whose question it was, or what their data holds. */
const NEUTRAL = new Set(
  `a an the is are was it its s there they them their these this that here you your i of in on at to from by for with and or
  about away nearest closest next first open until found has have takes take walk foot drive car minutes km m total all
  average highest lowest most yes no not none places results 最寄 最寄り 一番 近い 順 件 分 円 約 徒歩 車 合計 平均 先 場所 現在地 営業 中 最も 多い 少ない`.split(
    /\s+/,
  ),
);
const WORDS = new Intl.Segmenter("ja", { granularity: "word" });

/** The lines without the argument that words the answer. */
export function withoutWording(lines: readonly CheckedLine[]): CheckedLine[] {
  return lines.map((line) => ({
    ...line,
    arguments: line.arguments.filter(({ parameter }) => parameter?.kind !== "wording"),
  }));
}

export function sayingOf(lines: readonly CheckedLine[], own: readonly string[], language: string): Saying | undefined {
  const { parameter, expression } = lines.at(-1)?.arguments.find((each) => each.parameter?.kind === "wording") ?? {};
  return parameter && expression && { argument: parameter.name, expression, language, own };
}

/** Changes the words of a wording, and leaves the code in its placeholders. */
function mapProse(expression: Expression, map: (prose: string) => string): Expression {
  const inText = (text: string): string =>
    splitTemplate(text)
      .map((part) =>
        typeof part === "string"
          ? map(part).replace(/[{}]/g, "$&$&")
          : `{${part.source.replace(/'([^']*)'/g, (_, inner: string) => `'${inText(inner)}'`)}}`,
      )
      .join("");
  return JSON.parse(JSON.stringify(expression), (_key, node: Expression | null) =>
    node?.kind === "text" ? { ...node, value: inText(node.value) } : node,
  );
}

function replaced(prose: string, from: readonly string[], to: readonly string[]): string {
  const found = from
    .flatMap((span, index) =>
      positionsOf(lower(span), lower(prose)).map((at) => ({ at, end: at + span.length, index })),
    )
    .sort((a, b) => a.at - b.at || b.end - a.end);
  let [text, position] = ["", 0];
  for (const { at, end, index } of found) {
    if (at < position) continue;
    text += prose.slice(position, at) + to[index];
    position = end;
  }
  return text + prose.slice(position);
}

/** The wording's own words, with `\0` and its number in the place of each slot's span. */
function proseOf({ expression, own }: Saying): string {
  const pieces: string[] = [];
  const marks = own.map((_, index) => `\0${String.fromCharCode(0xe100 + index)}`);
  mapProse(expression, (prose) => `${pieces.push(replaced(prose, own, marks))}`);
  return pieces.join("\n");
}

/** Whether a model's wording may serve other callers: it has only the question's fixed words and neutral ones. */
export function isShareable(saying: Saying, frame: readonly string[]): boolean {
  const fixed = frame.join("\n");
  const words = [...WORDS.segment(lower(proseOf(saying)))].filter(({ isWordLike }) => isWordLike);
  // A figure in a placeholder may have been read off the caller's rows.
  const code = JSON.stringify(
    mapProse(saying.expression, () => ""),
    (key, value) => (key === "at" ? undefined : value),
  );
  return (
    /\{[^{]|"name"/.test(code.slice(1)) &&
    !/\d/.test(code.replace(/\[-?[01]\]|\.\d[f%]|[_\p{L}]\d+|\b(?:0|1|100)\b/gu, "")) &&
    words.every(
      ({ segment }) =>
        NEUTRAL.has(segment) || /^\p{Script=Hiragana}{1,3}$/u.test(segment) || positionsOf(segment, fixed).length > 0,
    )
  );
}

/** The program with its wording, when that is in the reader's language and still true of the new spans. */
export function worded(
  lines: readonly CheckedLine[],
  { saying, slots, frame }: { saying?: Saying; slots: readonly Slot[]; frame: readonly string[] },
  spans: readonly string[],
  language: string,
): string | undefined {
  const last = lines.at(-1)?.call;
  if (!saying || !last || saying.language !== language) return undefined;
  const prose = proseOf(saying);
  const isConditional = /"conditional"| if /.test(JSON.stringify(mapProse(saying.expression, () => "")));
  if (VERDICT.test(prose) && !isConditional && spans.some((span, index) => span !== saying.own[index]))
    return undefined;
  const carriesOver = ({ kind }: Slot, index: number): boolean => {
    const [own = "", span = ""] = [saying.own[index], spans[index]];
    if (span === own) return true;
    const mark = `\0${String.fromCharCode(0xe100 + index)}`;
    if (kind === "column" || /['"\\]/.test(span) || new RegExp(`\\ban? ${mark}`, "i").test(prose)) return false;
    // Left unquoted, a kind of place or a time may be there in other words, and a name in a shorter form.
    const isName = ["place", "places", "point", "cell", "number", "length"].includes(kind);
    const names = kind === "places" ? own.split(/[,、と]| and | or /) : [own];
    const isHinted = names.some(
      (name) => name.trim() && lower(prose).includes(lower(name.trim()).slice(0, /^[ -~]/.test(name) ? 4 : 2)),
    );
    const isParticular = (prose.match(PARTICULAR) ?? []).some((word) => !frame.join("\n").includes(lower(word)));
    return !isParticular && !isHinted && (isName || prose.includes(mark));
  };
  if (!slots.every(carriesOver)) return undefined;
  const isSame = spans.every((span, index) => span === saying.own[index]);
  const value = isSame ? saying.expression : mapProse(saying.expression, (text) => replaced(text, saying.own, spans));
  const argument = { name: saying.argument, value, at: value.at };
  return printProgram([
    ...lines.slice(0, -1).map(({ call }) => call),
    { ...last, arguments: [...last.arguments, argument] },
  ]);
}

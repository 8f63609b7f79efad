import { checkExample } from "../../runtime/checking/check-example.ts";
import { detectLanguage } from "../../runtime/language.ts";
import type { Registry } from "../../runtime/steps/registry.ts";
import type { Example } from "../../runtime/steps/step.ts";
import { handlesOf } from "../../runtime/values/handles.ts";
import { withoutNoise } from "../../text/amount.ts";
import type { Slot } from "./find-slots.ts";
import { type Literal, printLiterals } from "./literals.ts";
import { withoutWording } from "./saying.ts";
import { deriveTemplate, isAccountedFor } from "./template.ts";
import { plainWording, type Quantity, quantitiesIn } from "./wording.ts";

/** The questions that an example answers with no model call, and where it disagrees with its own. */
export interface Reach {
  /** Its question's fixed words and the slots between them. `null` if it is only ever shown to the model. */
  readonly shape: readonly (string | { readonly slot: Slot["kind"] })[] | null;
  /** The places and cells that the program names and the question does not. */
  readonly unasked: readonly string[];
  /** The question's numbers that the program does not hold. */
  readonly unused: readonly string[];
}

/** After a 1, these make it a manner of speaking: "per person", "one each", "the most". */
const IDIOM = /^(?:[^\d\s、。]{0,4}?(?:[あ当]たり|当り|につき|ずつ|ごと|毎|平均)|番)/;
/** What a program holds for a number that has one of these units after it. */
const CONVERSIONS: readonly (readonly [unit: RegExp, convert: (value: number) => number])[] = [
  [/^時間半/, (hours) => hours * 60 + 30],
  [/^(?:時間|[ -]?(?:hours?|hrs?|h)\b)/i, (hours) => hours * 60],
  [/^ ?(?:%|パーセント|per ?cent)/i, (percent) => percent / 100],
  [/^割/, (tenths) => tenths / 10],
  [/^(?:時(?!間)| pm\b)/i, (hour) => hour + 12],
];

function isHeld({ start, digits, value, length }: Quantity, question: string, literals: readonly Literal[]): boolean {
  const after = question.slice(start + digits.length);
  if (value === 1 && (IDIOM.test(after) || /\bper $/i.test(question.slice(0, start)))) return true;
  const converted = CONVERSIONS.flatMap(([unit, convert]) => (unit.test(after) ? withoutNoise(convert(value)) : []));
  return literals.some((held) =>
    held.type === "text"
      ? [digits, ...converted].some((number) => held.value.includes(String(number)))
      : [value, length?.metres, ...converted].some((number) => number === held.value),
  );
}

export function reachOf(example: Example, registry: Registry): Reach {
  const question = plainWording(example.question);
  const { lines } = checkExample(example, registry);
  const literals: Literal[] = [];
  const handles = new Set(Object.values(example.tables ?? {}).flatMap((headers) => handlesOf(headers)));
  printLiterals(withoutWording(lines), handles, (literal) => void literals.push(literal));
  const isNamed = (literal: Literal): boolean => literal.type === "text" && ["place", "cell"].includes(literal.role);
  const unasked = literals.filter((literal) => isNamed(literal) && !isAccountedFor(literal, question));
  const unused = quantitiesIn(question).filter((quantity) => !isHeld(quantity, question, literals));

  const derived = example.variables?.length ? undefined : deriveTemplate(example, lines, detectLanguage(question));
  let at = 0;
  // The frame is in lower case, so its words are taken from the question.
  const shape = derived?.template.frame.flatMap((piece, index) => {
    const words = question.slice(at, at + piece.length);
    const slot = derived.template.slots[index];
    at += piece.length + (derived.own[index]?.length ?? 0);
    return slot ? [words, { slot: slot.kind }] : words;
  });
  return {
    shape: shape?.filter(Boolean) ?? null,
    unasked: [...new Set(unasked.map(({ value }) => String(value)))],
    unused: unused.map(({ digits }) => digits),
  };
}

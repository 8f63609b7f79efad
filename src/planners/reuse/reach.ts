import { checkExample } from "../../runtime/checking/check-example.ts";
import { detectLanguage } from "../../runtime/language.ts";
import type { Registry } from "../../runtime/steps/registry.ts";
import type { Example } from "../../runtime/steps/step.ts";
import { handlesOf } from "../../runtime/values/handles.ts";
import type { Slot } from "./find-slots.ts";
import { type Literal, printLiterals } from "./literals.ts";
import { withoutWording } from "./saying.ts";
import { deriveTemplate, isAccountedFor } from "./template.ts";
import { plainWording, quantitiesIn } from "./wording.ts";

/** The questions that an example answers with no model call, and where it disagrees with its own. */
export interface Reach {
  /** Its question's fixed words and the slots between them. `null` if it is only ever shown to the model. */
  readonly shape: readonly (string | { readonly slot: Slot["kind"] })[] | null;
  /** The places and cells that the program names and the question does not. */
  readonly unasked: readonly string[];
  /** The question's numbers that the program does not hold. */
  readonly unused: readonly string[];
}

export function reachOf(example: Example, registry: Registry): Reach {
  const question = plainWording(example.question);
  const { lines } = checkExample(example, registry);
  const literals: Literal[] = [];
  const handles = new Set(Object.values(example.tables ?? {}).flatMap((headers) => handlesOf(headers)));
  printLiterals(withoutWording(lines), handles, (literal) => void literals.push(literal));
  const isNamed = (literal: Literal): boolean => literal.type === "text" && ["place", "cell"].includes(literal.role);
  const unasked = literals.filter((literal) => isNamed(literal) && !isAccountedFor(literal, question));
  const unused = quantitiesIn(question).filter(
    ({ value, length, digits }) =>
      !literals.some(
        (held) =>
          held.value === value ||
          held.value === length?.metres ||
          (held.type === "text" && held.value.includes(digits)),
      ),
  );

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

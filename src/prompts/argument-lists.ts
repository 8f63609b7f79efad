import type { Parameter, Signature } from "../runtime/steps/signature.ts";
import { choice, optional, type Pattern, sequence } from "./grammar-notation.ts";

/** Past this, trying every combination of arguments on a step's `check` takes too long. */
const MAX_PROBED = 10;

/** Which arguments may follow, as a tree of decisions in their declared order. `null` is the end of the list. */
export type ArgumentTree = null | {
  readonly parameter: Parameter;
  /** What may follow when the argument is given, and when it is left out; `undefined` where that is not allowed. */
  readonly given: ArgumentTree | undefined;
  readonly omitted: ArgumentTree | undefined;
};

/** The combinations of arguments that pass the step's own `check`, such as "one of `where`, `rows` and `ask`". */
export function argumentTree({ step, parameters }: Signature): ArgumentTree {
  const all = [...parameters.values()];
  const grow = (check: typeof step.check): ArgumentTree | undefined => {
    // Equal subtrees become one object, which is how an argument is later seen to be freely optional.
    const ids = new Map<ArgumentTree | undefined, number>([
      [undefined, 0],
      [null, 1],
    ]);
    const shared = new Map<string, ArgumentTree>();
    const from = (index: number, given: readonly string[]): ArgumentTree | undefined => {
      const parameter = all[index];
      if (!parameter) {
        const faults = check?.({
          has: (name) => given.includes(name),
          literal: () => undefined,
          columns: () => undefined,
        });
        return faults?.length ? undefined : null;
      }
      const withIt = from(index + 1, [...given, parameter.name]);
      const omitted = parameter.required ? undefined : check ? from(index + 1, given) : withIt;
      if (withIt === undefined && omitted === undefined) return undefined;
      const key = `${index} ${ids.get(withIt)} ${ids.get(omitted)}`;
      const node = shared.get(key) ?? { parameter, given: withIt, omitted };
      shared.set(key, node);
      if (!ids.has(node)) ids.set(node, ids.size);
      return node;
    };
    return from(0, []);
  };
  return (all.length <= MAX_PROBED ? grow(step.check) : undefined) ?? grow(undefined) ?? null;
}

/**
 * The pattern of a tree's argument lists. `patternOf` gives `undefined` for an argument that nothing can fill yet, and
 * `isNeeded` makes an optional one required.
 */
export function argumentList(
  tree: ArgumentTree | undefined,
  patternOf: (parameter: Parameter) => Pattern | undefined,
  isNeeded: (parameter: Parameter) => boolean = () => false,
  isFirst = true,
): Pattern | undefined {
  if (tree === undefined) return undefined;
  if (tree === null) return "";
  const omitted = isNeeded(tree.parameter) ? undefined : tree.omitted;
  const value = patternOf(tree.parameter);
  const rest = value === undefined ? undefined : argumentList(tree.given, patternOf, isNeeded, false);
  if (value === undefined || rest === undefined) return argumentList(omitted, patternOf, isNeeded, isFirst);

  const argument = sequence(`${isFirst ? "" : ", "}${tree.parameter.name}=`, value);
  if (tree.given === omitted && !isFirst) return sequence(optional(argument), rest);
  const without = argumentList(omitted, patternOf, isNeeded, isFirst);
  if (without === undefined) return sequence(argument, rest);
  return without === "" ? optional(argument, rest) : choice(sequence(argument, rest), without);
}

// Exact arithmetic on decimals that are held as doubles. A result's places follow from its operands', so rounding to
// them gives the double nearest to the true value, up to 15 digits. A DECIMAL column would be exact too, but it
// overflows, rounds its median and the text that it is compared with, and prints 1.5 as 1.50.
import { argumentsOf, functionOf, type TreeNode, wrap } from "../syntax-tree.ts";
import type { Facts } from "./facts.ts";

/** Beyond this, a double has no digits left for the whole part. */
const MOST_PLACES = 12;
/** How near a half a quotient must be to count as one, in places after the last that is kept. */
const TIE_PLACES = 8;

/** `units` counts in the last place, as cents do, and whole numbers add up without error. Adding 0 mends a -0. */
export const DECIMAL_MACROS = `
  CREATE MACRO to_units(x, places) AS round(x * pow(10, places));
  CREATE MACRO from_units(x, places) AS x / pow(10, places) + 0;
  CREATE MACRO to_places(x, places) AS from_units(to_units(x, places), places);
  CREATE MACRO without_noise(x, places, finer) AS round(round(x * pow(10, places), finer)) / pow(10, places);`;

/** The functions whose result depends on the places of their operands. */
export const ARITHMETIC = /^([-+*/%]|\/\/|mod|sum|avg|mean|median|round)$/;

function roundedTo(node: TreeNode, decimals: number | undefined, isFloat: boolean): Facts {
  if (decimals === undefined || decimals > MOST_PLACES) return { isFloat };
  if (isFloat && decimals > 0) wrap(node, "to_places", decimals);
  return { decimals, isFloat };
}

/** Rewrites a call of one of `ARITHMETIC`, given what is known of its operands. */
export function exactly(node: TreeNode, operands: readonly Facts[]): Facts {
  const name = functionOf(node);
  const [first = {}, second = { decimals: 0, value: 0 }] = operands;
  const isFloat = operands.some((operand) => operand.isFloat);
  const [a, b] = [first.decimals, second.decimals];
  const most = a === undefined || b === undefined ? undefined : Math.max(a, b);
  const countInUnits = (): number | undefined => {
    if ((!isFloat && name !== "/") || !most) return undefined;
    for (const operand of argumentsOf(node)) wrap(operand, "to_units", most);
    return most;
  };

  switch (name) {
    case "+":
    case "-":
      return operands.length === 1 ? { decimals: a, isFloat } : roundedTo(node, most, isFloat);
    case "*":
      return roundedTo(node, a === undefined || b === undefined ? undefined : a + b, isFloat);
    case "median":
      return isFloat && a !== undefined ? roundedTo(node, a + 1, true) : { isFloat };
    case "round":
      return round(node, first, second.value);
    case "//":
      countInUnits();
      return isFloat || most !== 0 ? { isFloat } : { decimals: 0 };
    case "/": {
      countInUnits();
      const shift = Math.log10(Number(second.value));
      const isShift = a !== undefined && Number.isInteger(shift) && shift >= 0 && a + shift <= MOST_PLACES;
      // An interval can be divided too.
      return { decimals: isShift ? a + shift : undefined, isFloat: isFloat || a !== undefined };
    }
    default: {
      const places = countInUnits();
      if (places) wrap(node, "from_units", places);
      return /avg|mean/.test(name) ? { isFloat: isFloat || a !== undefined } : { decimals: most, isFloat };
    }
  }
}

/** As a double, 1.005 is a little less than that, and would round down. */
function round(node: TreeNode, { decimals, isFloat }: Facts, places: Facts["value"]): Facts {
  if (typeof places !== "number" || !Number.isInteger(places) || places > MOST_PLACES) return { isFloat };
  if (decimals !== undefined && decimals <= places) return { decimals, isFloat };
  const [operand] = argumentsOf(node);
  if (isFloat && operand && places > 0)
    wrap(operand, "without_noise", places, decimals === undefined ? TIE_PLACES : decimals - places);
  return isFloat || decimals !== undefined ? { decimals: Math.max(0, places), isFloat } : {};
}

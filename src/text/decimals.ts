/** A number with more places is a measurement, or the result of a division. */
export const MOST_DECIMALS = 9;

/** The most decimal places that any of the numbers has, unless that is over `MOST_DECIMALS`. */
export function decimalsOf(numbers: Iterable<number>): number | undefined {
  let decimals = 0;
  for (const number of numbers) {
    while (Math.round(number * 10 ** decimals) / 10 ** decimals !== number && !Number.isInteger(number))
      if (++decimals > MOST_DECIMALS) return undefined;
  }
  return decimals;
}

/** A sum, difference or product without the error of binary fractions, so that 1000.1 - 1000 is 0.1. */
export function decimalResult(operator: "+" | "-" | "*", left: number, right: number): number {
  const result = operator === "+" ? left + right : operator === "-" ? left - right : left * right;
  const [a, b] = [decimalsOf([left]), decimalsOf([right])];
  if (a === undefined || b === undefined) return result;
  const scale = 10 ** (operator === "*" ? a + b : Math.max(a, b));
  const units = Math.round(result * scale);
  return Number.isSafeInteger(units) ? units / scale : result;
}

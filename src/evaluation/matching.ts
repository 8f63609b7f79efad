import type { Json } from "../runtime/values/table.ts";
import { booleanOf, numberOf } from "../runtime/values/value.ts";
import { foldCase } from "../text/fold.ts";

export const DEFAULT_WITHIN_KM = 30;

type Answer = string | number | boolean | null;

export function isAnswer(wanted: Answer, cell: Json): boolean {
  if (typeof cell === "object" || wanted === null) return cell === wanted;
  if (typeof wanted === "string") return foldCase(wanted).trim() === foldCase(String(cell)).trim();
  if (typeof wanted === "boolean") return booleanOf(cell) === wanted;
  return Math.abs((numberOf(cell) ?? Number.NaN) - wanted) < Math.max(1e-6, Math.abs(wanted) * 1e-12);
}

/** Whether each wanted item can have a partner of its own, with none left over. First come, first served can fail. */
export function pairsUp<Wanted, Got>(
  wanted: readonly Wanted[],
  got: readonly Got[],
  fits: (a: Wanted, b: Got) => boolean,
): boolean {
  const holders = new Map<number, Wanted>();
  const place = (item: Wanted, tried: Set<number>): boolean => {
    const candidates = got.flatMap((other, index) => (!tried.has(index) && fits(item, other) ? index : []));
    for (const index of candidates) tried.add(index);
    const chosen =
      candidates.find((index) => !holders.has(index)) ??
      candidates.find((index) => place(holders.get(index) as Wanted, tried));
    if (chosen !== undefined) holders.set(chosen, item);
    return chosen !== undefined;
  };
  return wanted.length === got.length && wanted.every((item) => place(item, new Set()));
}

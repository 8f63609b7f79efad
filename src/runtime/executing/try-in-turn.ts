import { messages } from "../../messages/index.ts";
import { StepError } from "../errors.ts";
import type { CallContext } from "../steps/context.ts";
import type { Place } from "../values/place.ts";
import type { Attempt } from "../values/row-address.ts";

type Outcome = Place | StepError | undefined;

/** Looks up every row's first attempt together, then the next attempts of those that were not found, and so on. */
export async function tryInTurn(
  rows: readonly (readonly Attempt[])[],
  lookUp: (names: readonly string[]) => Promise<ReadonlyMap<string, Outcome>>,
  context: CallContext,
): Promise<Outcome[]> {
  const say = messages(context.language).geocoding;
  const outcomes: Outcome[] = rows.map(() => undefined);
  const isMiss = (outcome: Outcome): boolean =>
    outcome === undefined || (outcome instanceof StepError && outcome.code === "place_not_found");
  const loose = { town_only: new Set<string>(), area_ignored: new Set<string>() };
  for (let turn = 0; ; turn++) {
    const attempts = rows.map((row, at) => (isMiss(outcomes[at]) ? row[turn] : undefined));
    const names = [...new Set(attempts.flatMap((attempt) => attempt?.query ?? []))];
    if (names.length === 0) break;
    const found = await lookUp(names);
    for (const [at, attempt] of attempts.entries()) {
      const outcome = attempt && found.get(attempt.query);
      if (!attempt || (turn > 0 && isMiss(outcome))) continue;
      outcomes[at] = outcome;
      if (attempt.doubt && !(outcome instanceof StepError)) loose[attempt.doubt.kind].add(attempt.doubt.of);
    }
  }
  const warn = (code: string, names: Set<string>, text: (names: string) => string): void => {
    const listed = [...names].slice(0, 5).join("; ") + (names.size > 5 ? "; …" : "");
    if (names.size > 0) context.warn(code, text(listed), { text: text(listed) });
  };
  warn("approximate_place", loose.town_only, say.placedAtTown);
  warn("area_unchecked", loose.area_ignored, say.areaUnchecked);
  return outcomes;
}

import type { CheckedLine } from "../../runtime/checking/checker.ts";
import type { RunInput } from "../../runtime/executing/run.ts";
import type { Lexicon } from "../../runtime/lexicon.ts";
import type { ArgumentRole } from "../../runtime/steps/step.ts";
import type { Table } from "../../runtime/values/table.ts";
import { CLOCK, plain, type Slot } from "./find-slots.ts";
import type { SlotValue } from "./template.ts";
import { type Conjunction, POINT, readQuantity, SEPARATORS } from "./wording.ts";

export interface Evidence {
  readonly lexicon: Lexicon;
  readonly input: RunInput;
  /** The caller's table that columns and cells are sought in. */
  readonly table: Table | undefined;
}

/** No quotes, braces or signs: looking a name up ignores them, and in a question they may mean something. */
const NAME = /^[\p{L}\p{N}](?:[\p{L}\p{N}\p{M} .,'&・()-]{0,78}[\p{L}\p{N}\p{M}.)])?$/u;
const URL_ALONE = /^https?:\/\/[\w.:/?#@!$&+=%~-]*[\w/=]$/i;
/** A time may be read with these words in it, but they make it one end of a period. */
const PERIOD = /\b(?:from|by)\b|から|まで/i;
const MOST_PLACES = 20;
const MOST_ROWS_READ = 100_000;

/** The value for a slot, when the span is known to be of the slot's type and nothing more. */
export async function verifySlot(slot: Slot, span: string, evidence: Evidence): Promise<SlotValue | undefined> {
  const { lexicon, input, table } = evidence;
  const spanIf = (verified: boolean): string | undefined => (verified ? span : undefined);
  switch (slot.kind) {
    case "number": {
      const quantity = readQuantity(span);
      return quantity?.length ? undefined : quantity?.value;
    }
    case "length":
      return readQuantity(span)?.length?.metres;
    case "point":
      return spanIf(POINT.test(span));
    case "url":
      return spanIf(URL_ALONE.test(span) && URL.canParse(span));
    case "place":
      return spanIf(NAME.test(span) && (await lexicon.isPlace(span)));
    case "places":
      return verifyPlaces(span, slot.conjunction, lexicon);
    case "time":
      return spanIf(CLOCK.test(span) === slot.hasClock && !PERIOD.test(span) && (await lexicon.isTime(span, input)));
    case "column":
      return table && columnLike(slot.column, span, table);
    case "cell":
      return table && NAME.test(span) ? cellIn(slot.column, span, table) : undefined;
    default:
      return spanIf(NAME.test(span) && lexicon.isCategory(span, slot.kind));
  }
}

async function verifyPlaces(span: string, conjunction: Conjunction, lexicon: Lexicon): Promise<string[] | undefined> {
  const names = span.split(SEPARATORS[conjunction]);
  if (names.length < 2 || names.length > MOST_PLACES) return undefined;
  for (const [index, name] of names.entries()) {
    if (!NAME.test(name) || !(await lexicon.isPlace(name))) return undefined;
    // "Paris, Texas" and "Trinidad and Tobago" are one place each, and "Kobe, Osaka" alone may be meant as one.
    const pair = [", ", ",", " and "].map((joint) => name + joint + names[index + 1]).find((two) => span.includes(two));
    if (pair && ((pair === span && pair.includes(",")) || (await lexicon.isPlace(pair)))) return undefined;
  }
  return names;
}

function columnLike(original: string, span: string, table: Table): string | undefined {
  const [column, another] = table.columns.filter(({ header, handle }) => [plain(header), handle].includes(plain(span)));
  return column && !another && column.type === table.columns[table.indexOf(original)]?.type ? column.handle : undefined;
}

async function cellIn(column: string, span: string, table: Table): Promise<string | undefined> {
  if (table.rowCount > MOST_ROWS_READ) return undefined;
  const wanted = plain(span);
  const cells = [...new Set(await table.column(column))].filter((cell) => typeof cell === "string");
  const [cell, ...others] = cells.filter((text) => plain(text) === wanted);
  // SQL ignores case but not width, so it would find only one of two such spellings.
  return cell && !/["\\{}]/.test(cell) && others.every((other) => other.toLowerCase() === cell.toLowerCase())
    ? cell
    : undefined;
}

/** Whether each place that the program seeks in an area lies there. Two real places need not make a real pair. */
export async function placesLieInAreas(lines: readonly CheckedLine[], lexicon: Lexicon): Promise<boolean> {
  for (const { signature, arguments: given } of lines) {
    const namesOf = (role: ArgumentRole): string[] =>
      given
        .flatMap(({ parameter, literal }) =>
          parameter && signature.step.roles?.[parameter.name] === role ? literal : [],
        )
        .filter((name) => typeof name === "string");
    for (const area of namesOf("area"))
      for (const name of namesOf("place")) if (!(await lexicon.isPlace(name, area))) return false;
  }
  return true;
}

import { OptionsError } from "../../runtime/errors.ts";
import { foldCase } from "../../text/fold.ts";

/** All the sheets, or the one that the `sheet` option names. */
export function chooseSheets<Named extends { readonly name: string }>(
  sheets: readonly Named[],
  wanted?: string,
): readonly Named[] {
  if (wanted === undefined) return sheets;
  const sheet =
    sheets.find(({ name }) => name === wanted) ??
    sheets.find(({ name }) => foldCase(name).trim() === foldCase(wanted).trim());
  if (sheet) return [sheet];
  const names = sheets.map(({ name }) => `"${name}"`).join(", ");
  throw new OptionsError(`There is no sheet "${wanted}". Set sheet (--sheet) to one of ${names}.`);
}

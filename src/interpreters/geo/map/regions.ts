import { BOUNDARIES_ATTRIBUTION, boundaryOf, regionCodesOf } from "../../../kit/regions.ts";
import { type CallContext, StepError } from "../../../kit/steps.ts";
import { foldCase, messages } from "../../../kit/text.ts";
import { type Cell, Table } from "../../../kit/values.ts";

const NAMED = 10;
/** With fewer of its regions drawn than this, a map misleads more than it shows. */
const LEAST_DRAWN = 0.15;
const MAX_SHAPES = 100_000;

/** Each name's region, and each region's outline. Two spellings of one region have the same key. */
interface Atlas {
  readonly keys: readonly (string | undefined)[];
  shapeOf(key: string): Promise<Cell | undefined>;
}

function invalid(message: string): StepError {
  return new StepError(message, { code: "invalid_argument" });
}

/** Statistics write a prefecture as `13000`, `13 東京都` or `13_東京都` too. */
function withoutCode(name: string): string {
  return name
    .normalize("NFKC")
    .trim()
    .replace(/^(\d{1,2})000$/, "$1")
    .replace(/^\d{1,5}[\s_.:-]*(?=\p{L})/u, "");
}

async function builtInAtlas(given: readonly string[], region: string, context: CallContext): Promise<Atlas> {
  context.attribute(BOUNDARIES_ATTRIBUTION);
  const names = given.map(withoutCode);
  // Beside 392, the number 36 is Australia or a shop, and not the 36th prefecture.
  const otherNumbers = names.some((name) => /^\d{3,}$/.test(name));
  return {
    keys: await regionCodesOf(
      names.map((name) => (otherNumbers && /^\d+$/.test(name) ? "" : name)),
      /^(?:us_)?(?:states?|provinces?|州)(?:_code|_name)?$/i.test(region),
    ),
    shapeOf: async (code) => (await boundaryOf(code)) as Cell | undefined,
  };
}

/** A code matches whether or not a spreadsheet dropped its leading zeros. */
function keyOf(cell: Cell | undefined): string {
  return foldCase(String(cell ?? ""))
    .trim()
    .replace(/^0+(?=\d+$)/, "");
}

/** Matches on whichever column of `shapes` holds the most of the names; in a tie, the one called as the names' is. */
async function atlasOf(shapes: Table, names: readonly string[], region: string, context: CallContext): Promise<Atlas> {
  const outline = shapes.columns.findIndex(({ type }) => type === "geometry");
  if (outline < 0) throw invalid("`shapes` has no geometry column. Give it a table read from GeoJSON.");
  if (shapes.rowCount > MAX_SHAPES) throw invalid(`\`shapes\` takes at most ${MAX_SHAPES} rows.`);
  const rows = await shapes.rows();
  const keys = names.map((name) => keyOf(name) || undefined);
  const wanted = new Set(keys);
  let best = { score: 0, header: "", found: new Map<string, Cell[]>() };
  for (const [column, { type, header }] of shapes.columns.entries()) {
    if (type === "geometry" || type === "json") continue;
    const found = new Map<string, Cell[]>();
    for (const row of rows) {
      const [key, shape] = [keyOf(row[column]), row[outline]];
      if (shape && wanted.has(key)) (found.get(key) ?? found.set(key, []).get(key))?.push(shape);
    }
    const score = found.size + (column === shapes.indexOf(region) ? 0.5 : 0);
    if (score > best.score) best = { score, header, found };
  }
  const shared = [...best.found].filter(([, parts]) => parts.length > 1).map(([key]) => key);
  if (shared.length > 0) {
    const listed = shared.slice(0, NAMED).join(", ");
    const together = messages(context.language).map.sharedRegion(best.header, listed);
    context.warn("shared_region", together);
  }
  return {
    keys,
    async shapeOf(key) {
      const geometries = best.found.get(key) ?? [];
      return geometries.length > 1 ? { type: "GeometryCollection", geometries } : geometries[0];
    },
  };
}

/** The table with each row's region drawn in `geometry`: from `shapes`, or else the countries and provinces. */
export async function withRegions(
  table: Table,
  region: string,
  shapes: Table | undefined,
  context: CallContext,
): Promise<Table> {
  const regroup = `A map by region needs one row for each: GROUP_BY \`${region}\` first.`;
  if (table.rowCount > context.limits.resultRows) throw invalid(`The table has ${table.rowCount} rows. ${regroup}`);
  const names = (await table.column(region)).map((cell) => String(cell ?? ""));
  const { keys, shapeOf } = shapes
    ? await atlasOf(shapes, names, region, context)
    : await builtInAtlas(names, region, context);

  const seen = new Map<string, string>();
  const outlines: Cell[][] = [];
  for (const [index, key] of keys.entries()) {
    const shape = key === undefined ? undefined : await shapeOf(key);
    const [name = "", earlier] = [names[index], shape && key ? seen.get(key) : undefined];
    if (earlier === name) throw invalid(`${name} is in more than one row. ${regroup}`);
    if (earlier !== undefined) throw invalid(messages(context.language).map.sameRegion(earlier, name, region));
    if (key) seen.set(key, name);
    outlines.push([shape ?? null]);
  }

  const missed = names.flatMap((name, index) => (outlines[index]?.[0] ? [] : name || `#${index + 1}`));
  if (missed.length > 0) {
    const listed = missed.slice(0, NAMED).join(", ") + (missed.length > NAMED ? ", …" : "");
    const hint = shapes ? "" : messages(context.language).map.builtInRegionsOnly;
    const message = messages(context.language).map.noBoundary(missed.length, names.length, listed, hint);
    if (names.length - missed.length <= (shapes ? 0 : names.length * LEAST_DRAWN)) throw invalid(message);
    context.warn("unmatched_region", message, { partial: true });
  }
  // A map draws a table's first geometry column, so that is the one to replace.
  const header = table.columns.find(({ type }) => type === "geometry")?.handle ?? "geometry";
  return table.beside(new Table([{ header, type: "geometry" }], outlines));
}

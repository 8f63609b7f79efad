import { once } from "../../runtime/once.ts";
import { allProvinces, type Province } from "../boundaries.ts";
import { type Gazetteer, loadGazetteer } from "./gazetteer/gazetteer.ts";
import { nameKey } from "./name-key.ts";

const PREFECTURES = 47;
const KIND_WORDS = /^(?:state|province|region)of|(?:state|province|prefecture|region|oblast|county|州|省|県|地域圏)$/;

const provincesByKey = once(async (): Promise<Map<string, Province[]>> => {
  const byKey = new Map<string, Province[]>();
  for (const province of await allProvinces()) {
    const { code, names } = province;
    const keys = [code, code.slice(3).replace(/^\d+$/, ""), ...names].map(nameKey);
    for (const key of new Set([...keys, ...keys.map((own) => own.replace(KIND_WORDS, ""))]))
      if (key) byKey.set(key, [...(byKey.get(key) ?? []), province]);
  }
  return byKey;
});

/** The ISO 3166 code of a country or a Japanese prefecture. A number from 1 to 47 is a prefecture's JIS code. */
function codeOf(gazetteer: Gazetteer, key: string): string | undefined {
  if (/^\d{1,2}$/.test(key))
    return Number(key) >= 1 && Number(key) <= PREFECTURES ? `JP-${key.padStart(2, "0")}` : undefined;
  const entries = gazetteer.find(key.replace(/prefecture$/, ""), { codes: true });
  return entries.find(({ kind, code }) => kind === "country" || code?.startsWith("JP-"))?.code;
}

/**
 * What `boundaryOf` calls each region of a column, given by its name or code. The names are read together: Georgia and
 * CA are countries beside France, and states beside Texas. In a tie they are countries, unless `areProvinces`.
 */
export async function regionCodesOf(names: readonly string[], areProvinces: boolean): Promise<(string | undefined)[]> {
  const gazetteer = await loadGazetteer();
  const keys = names.map(nameKey);
  const codes = keys.map((key) => codeOf(gazetteer, key));
  if (!areProvinces && codes.every(Boolean)) return codes;

  const byKey = await provincesByKey();
  const readings = keys.map((key) => {
    // The gazetteer knows more spellings, such as Bavaria and Calif.
    const others = gazetteer.find(key, { codes: true }).filter(({ kind }) => kind === "region");
    const spellings = [
      key,
      key.replace(KIND_WORDS, ""),
      ...others.flatMap(({ code = "", name }) => [code, name].map(nameKey)),
    ];
    return [...new Set(spellings.flatMap((spelling) => byKey.get(spelling) ?? []))];
  });
  const votes = new Map<string, number>();
  for (const provinces of readings)
    for (const country of new Set(provinces.map((province) => province.country)))
      votes.set(country, (votes.get(country) ?? 0) + 1);
  const votesOf = ({ country }: Province): number => votes.get(country) ?? 0;
  const known = codes.filter(Boolean).length;
  return readings.map((provinces, at) => {
    const [best, next] = provinces.toSorted((a, b) => votesOf(b) - votesOf(a));
    if (!best) return codes[at];
    if (votesOf(best) + (areProvinces ? 0.5 : 0) < known + 0.25) {
      // Among countries, "Total" or "EU" is not some province's code.
      return codes[at] ?? (provinces.length === 1 && (keys[at]?.length ?? 0) > 3 ? best.id : undefined);
    }
    const isTied = next && next.country !== best.country && votesOf(next) === votesOf(best);
    return isTied ? codes[at] : best.id;
  });
}

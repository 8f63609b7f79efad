import { foldName } from "../../text/fold.ts";

/** The handles that each part of an address may go by, in order of preference. */
export const ADDRESS_PARTS = {
  street:
    "address 住所 所在地 所在地_連結表記 住所_連結表記 full_address street_address address1 address_1 address_line_1 street 町名番地 所在地_町字",
  town: "city town 市区町村 都市 市区町村名 市町村 所在地_市区町村 municipality locality",
  region: "state prefecture province 都道府県 都道府県名 所在地_都道府県 state_province state_code 県 州",
  postcode: "postcode zip zip_code zipcode postal_code 郵便番号",
  country: "country country_code country_name 国 国名",
};

/** One way to look a row up. With a `doubt`, it leaves out the row's name or street, or else its area. */
export interface Attempt {
  readonly query: string;
  readonly doubt?: { readonly kind: "town_only" | "area_ignored"; readonly of: string };
}

const JAPANESE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/u;

/**
 * The texts to look a row up by, best first: its name or street with all the other parts of its address, then only its
 * town, then only its name, since a column such as `state` may hold something else.
 */
export function attemptsFor(text: string, cell: (handle: string) => string | undefined): Attempt[] {
  const [town, region, postcode, country] = (["town", "region", "postcode", "country"] as const).map((part) =>
    ADDRESS_PARTS[part].split(" ").map(cell).find(Boolean),
  );
  const whole = joined(text, [town, region, country], /\d/.test(text) ? postcode : undefined);
  if (whole === text) return [{ query: text }];
  const area = [town, region, country].filter((part) => part && part !== text).join(", ");
  return [
    { query: whole },
    ...(town && town !== text
      ? [{ query: joined(town, [undefined, region, country]), doubt: { kind: "town_only", of: text } } as const]
      : []),
    { query: text, doubt: { kind: "area_ignored", of: area } },
  ];
}

/** The text with those of its town, region and country that it lacks, in its language's order. */
function joined(text: string, areas: readonly (string | undefined)[], postcode?: string): string {
  const isJapanese = JAPANESE.test(text) && areas.slice(0, 2).every((part) => !part || JAPANESE.test(part));
  // Boston is not in "12 Boston Road", but it is in "12 Main St, Boston".
  const stated = text
    .split(",")
    .map((part, at) => (at === 0 ? foldName(part) : foldName(part.replace(/\S*\d\S*/g, ""))));
  const has = (part: string | undefined): boolean =>
    part !== undefined && (isJapanese ? text.includes(part) : stated.includes(foldName(part)));
  const innermost = areas.findLastIndex(has);
  // An address that names its region has named its town, if it ever will.
  const [town, region, country] = areas.map((part, at) => (at > innermost ? part : undefined));
  if (isJapanese && (town || region || innermost >= 0)) {
    const area = `${region ?? ""}${town ?? ""}`;
    return area && !/\d|丁目/.test(text) ? `${area} ${text}` : `${area}${text}`;
  }
  const parts = [text, town, region].filter((part) => part !== undefined);
  if (postcode && parts.length > 1 && !text.includes(postcode)) parts.push(`${parts.pop()} ${postcode}`);
  return [...parts, country].filter(Boolean).join(", ");
}

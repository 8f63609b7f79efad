import { mkdtemp, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Suggestion } from "../server/page.ts";
import type { Flags } from "./flags.ts";
import { sampleTriggered } from "./sample-triggers.ts";

type Prepared = Required<Suggestion>;

/** Each comes with its program, so that it answers at once and with no model. */
function inBoth(...pairs: { en: [string, string]; ja: [string, string] }[]): Prepared[] {
  return pairs.flatMap((pair) =>
    Object.entries(pair).map(([language, [question, program]]) => ({ language, question, program })),
  );
}

/** These need only the built-in gazetteer. */
export const PLAIN_SUGGESTIONS = inBoth(
  {
    en: ["Where is Sendai?", 'CITY=GEOCODE(query="Sendai")'],
    ja: ["仙台はどこ？", 'CITY=GEOCODE(query="仙台")'],
  },
  {
    en: ["Map Oslo, Stockholm and Helsinki", 'CITIES=GEOCODE(query=["Oslo", "Stockholm", "Helsinki"])'],
    ja: ["札幌、金沢、福岡を地図に出して", 'CITIES=GEOCODE(query=["札幌", "金沢", "福岡"])'],
  },
  {
    en: ["How long is the drive from Osaka to Nagoya?", 'WAY=ROUTE(from="Osaka", to="Nagoya", mode="drive")'],
    ja: ["大阪から名古屋まで車でどのくらい？", 'WAY=ROUTE(from="大阪", to="名古屋", mode="drive")'],
  },
);

const salesByPrefecture = `TOTALS=GROUP_BY(table=SHOPS, by="prefecture", sql="sum(sales) AS sales")
RANKED=SORT_BY(table=TOTALS, by="sales", order="desc")
SHADED=MAP(table=RANKED, region="prefecture", color="sales")`;
const salesPerHead = `RATED=ADD_COLUMN(table=SHOPS, name="per_head", sql="round(sales / staff)")
BEST=SORT_BY(table=RATED, by="per_head", order="desc", limit=10)
PINS=MAP(table=BEST, color="prefecture", size="per_head", label="name")`;
const templeDay = (temple: string, station: string, must: string): string =>
  `TEMPLES=NEARBY(query="${temple}", near="${station}", radius_m=4500, max=5)
DAY=PLAN_TRIP(start="${station}", depart="tomorrow 09:00", return_by="17:00", must=["${must}"], optional=TEMPLES, mode="bike")`;

const directions = (from: string, to: string): string =>
  `WAY=ROUTE(from="${from}", to="${to}", mode="walk")
TURNS=DIRECTIONS(route=WAY)`;

export const SAMPLE_SUGGESTIONS = inBoth(
  {
    en: [
      "Walking directions from Shibuya Crossing to Shibuya Niku Yokocho",
      directions("Shibuya Crossing", "Shibuya Niku Yokocho"),
    ],
    ja: ["渋谷駅前交差点から渋谷肉横丁まで歩く道順は？", directions("渋谷駅前交差点", "渋谷肉横丁")],
  },
  {
    en: ["Show eight cafes near Shibuya Crossing", 'CAFES=NEARBY(query="cafe", near="Shibuya Crossing", max=8)'],
    ja: ["渋谷駅前交差点の近くのカフェを8軒教えて", 'CAFES=NEARBY(query="カフェ", near="渋谷駅前交差点", max=8)'],
  },
  {
    en: [
      "Plan tomorrow by bike from Kyoto Station: Nijo Castle and some temples",
      templeDay("temple", "Kyoto Station", "Nijo Castle"),
    ],
    ja: ["明日、京都駅から自転車で二条城とお寺をめぐりたい", templeDay("寺", "京都駅", "二条城")],
  },
  {
    en: [
      "Find a cafe within 3000 m of Nishiki Market",
      'CAFES=NEARBY(query="cafe", near="Nishiki Market", radius_m=3000)',
    ],
    ja: ["錦市場から3000m以内のカフェは？", 'CAFES=NEARBY(query="カフェ", near="錦市場", radius_m=3000)'],
  },
  {
    en: [
      "How far can I walk from Yasaka Shrine in 20 minutes?",
      'AREA=REACHABLE(from="Yasaka Shrine", minutes=20, mode="walk")',
    ],
    ja: ["八坂神社から徒歩20分で行ける範囲は？", 'AREA=REACHABLE(from="八坂神社", minutes=20, mode="walk")'],
  },
  {
    en: ["Shade the prefectures by our sales", salesByPrefecture],
    ja: ["府県ごとの売上を塗り分けて", salesByPrefecture],
  },
  {
    en: ["Which ten shops sell the most per employee?", salesPerHead],
    ja: ["従業員1人あたりの売上が多い10店は？", salesPerHead],
  },
);

const SHOPS = ["code", "name", "prefecture", "address", "lat", "lng", "opened", "staff", "floor_m2", "sales"];

/** As examples, the suggestions also answer when they are typed, or asked of another place or distance. */
export const SAMPLE_EXAMPLES = SAMPLE_SUGGESTIONS.map(({ question, program }) => ({
  question,
  program,
  tables: { SHOPS },
}));

function samplePath(name: string): string {
  return join(dirname(createRequire(import.meta.url).resolve("stepline/package.json")), "samples", name);
}

/** Shibuya builds in about a second, so it is built for each use: no copy can go stale. */
export async function withSampleRegion<Given extends Flags>(
  flags: Given,
  use: (flags: Given) => Promise<void>,
): Promise<void> {
  if (flags.region !== undefined) return use(flags);
  const region = await mkdtemp(join(tmpdir(), "stepline-shibuya-"));
  try {
    const { buildRegion } = await import("../providers/region/build.ts");
    await buildRegion(region, { osm: samplePath("shibuya.osm.pbf") });
    await use({ ...flags, region });
  } finally {
    await rm(region, { recursive: true, force: true });
  }
}

/** The flags, with the package's sample places, shops and examples added. */
export function withSampleData<Given extends Flags>(flags: Given): Given {
  return {
    ...flags,
    examples: SAMPLE_EXAMPLES,
    extraTriggered: sampleTriggered,
    places: [...(flags.places ?? []), samplePath("kyoto.csv")],
    table: [...(flags.table ?? []), `SHOPS=${samplePath("shops.csv")}`],
  };
}

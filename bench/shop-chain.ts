// An invented chain of 36 shops over 2025 and 2026, as one sheet and as a database of five tables.
// Its sales fall in October 2026, when the Yokohama flagship is shut for a renovation.
import { seeded } from "./seeded.ts";

export const TOWNS = {
  東京都: ["新宿区", "渋谷区", "世田谷区", "練馬区", "八王子市", "町田市", "立川市", "品川区"],
  神奈川県: ["横浜市", "川崎市", "藤沢市", "鎌倉市", "小田原市"],
  埼玉県: ["川越市", "所沢市", "越谷市"],
  千葉県: ["船橋市", "柏市", "松戸市"],
  大阪府: ["大阪市", "堺市", "豊中市", "吹田市", "枚方市"],
  京都府: ["京都市", "宇治市"],
  兵庫県: ["神戸市", "姫路市", "西宮市"],
  愛知県: ["名古屋市", "豊田市", "岡崎市"],
  福岡県: ["福岡市", "久留米市"],
  北海道: ["札幌市", "函館市"],
};
const PRODUCTS = [
  ["Bento", "food", 680, 430],
  ["Rice 5kg", "food", 3_200, 2_600],
  ["Sweets box", "food", 1_500, 800],
  ["Green tea", "drinks", 900, 450],
  ["Coffee beans", "drinks", 1_400, 780],
  ["Craft beer", "drinks", 620, 390],
  ["T-shirt", "clothing", 1_990, 700],
  ["Fleece jacket", "clothing", 4_990, 2_100],
  ["Socks", "clothing", 590, 190],
  ["Detergent", "household", 480, 330],
  ["Towel set", "household", 2_400, 1_100],
  ["Frying pan", "household", 3_800, 2_000],
] as const;
const FLAGSHIPS: Readonly<Record<string, number>> = { 横浜店: 150, 新宿店: 80, 大阪店: 65 };
const OPENED: Readonly<Record<string, string>> = { 柏店: "2026-03-14", 岡崎店: "2026-05-09" };
const CLOSED = ["八王子店", "函館店"];
const CLOSING_DAY = "2026-06-30";
const RENOVATION = { shop: "横浜店", from: "2026-10-03", to: "2026-10-30" };
const CAMPAIGN = { shop: "大阪店", from: "2026-04-10", to: "2026-04-26" };
const DAYS = Array.from({ length: 730 }, (_, day) => new Date(Date.UTC(2025, 0, 1 + day)));

type Cell = string | number | null;
export interface ChainTable {
  readonly header: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
}

/** The columns of each table of the database, as SQL. */
export const CHAIN_SCHEMA = {
  shops:
    "code TEXT PRIMARY KEY, name TEXT, address TEXT, prefecture TEXT, format TEXT, floor_area_m2 INTEGER, staff INTEGER, opening_date DATE, status TEXT, monthly_rent INTEGER, rating REAL",
  products: "id INTEGER PRIMARY KEY, name TEXT, category TEXT, unit_price INTEGER, unit_cost INTEGER",
  sales:
    "date DATE, shop_code TEXT REFERENCES shops(code), product_id INTEGER REFERENCES products(id), quantity INTEGER, amount INTEGER",
  targets: "shop_code TEXT REFERENCES shops(code), month TEXT, amount INTEGER",
  shop_events: "shop_code TEXT REFERENCES shops(code), start_date DATE, end_date DATE, kind TEXT, note TEXT",
};

function demand(day: Date, category: string): number {
  const month = day.getUTCMonth() + 1;
  const inSeason = category === "drinks" ? [6, 7, 8] : category === "clothing" ? [11, 12, 1, 2] : [];
  const factors = [
    day.getUTCFullYear() === 2026 ? 1.04 : 1,
    day.getUTCDay() % 6 === 0 ? 1.3 : 1,
    month === 12 ? 1.2 : 1,
    inSeason.includes(month) ? 1.4 : 1,
  ];
  return factors.reduce((product, factor) => product * factor);
}

export function shopChain(): { sheet: ChainTable; database: Record<keyof typeof CHAIN_SCHEMA, Cell[][]> } {
  const upTo = seeded(7);
  const database = {
    shops: [] as Cell[][],
    products: PRODUCTS.map((product, index): Cell[] => [index + 1, ...product]),
    sales: [] as Cell[][],
    targets: [] as Cell[][],
    shop_events: [] as Cell[][],
  };
  const sheetRows: Cell[][] = [];
  const towns = Object.entries(TOWNS).flatMap(([prefecture, names]) => names.map((town) => ({ prefecture, town })));
  for (const [index, { prefecture, town }] of towns.entries()) {
    const [code, name] = [`S${String(index + 1).padStart(3, "0")}`, `${town.slice(0, -1)}店`];
    const size = FLAGSHIPS[name] ?? 10 + upTo(20);
    const opened = OPENED[name] ?? `${2012 + upTo(13)}-${String(1 + upTo(12)).padStart(2, "0")}-01`;
    const isClosed = CLOSED.includes(name);
    const ambition = 0.92 + upTo(17) / 100;
    const sold: Record<string, number> = {};
    const targets = new Map<string, number>();
    for (const [dayIndex, day] of DAYS.entries()) {
      const date = day.toISOString().slice(0, 10);
      if (date < opened || (isClosed && date > CLOSING_DAY)) continue;
      const isIn = ({ shop, from, to }: typeof CAMPAIGN): boolean => shop === name && from <= date && date <= to;
      for (const [at, [, category, price]] of PRODUCTS.entries()) {
        // A third of the products a day keeps the table small.
        if ((at + dayIndex + index) % 3 !== 0) continue;
        const usual = size * demand(day, category);
        targets.set(date.slice(0, 7), (targets.get(date.slice(0, 7)) ?? 0) + usual * price * ambition);
        if (isIn(RENOVATION)) continue;
        const quantity = Math.round(usual * (isIn(CAMPAIGN) ? 1.3 : 1) * (0.75 + upTo(51) / 100));
        database.sales.push([date, code, at + 1, quantity, quantity * price]);
        sold[date.slice(0, 4)] = (sold[date.slice(0, 4)] ?? 0) + quantity * price;
      }
    }
    const monthly = [...targets].map(([month, amount]) => [month, 10_000 * Math.round(amount / 10_000)] as const);
    database.targets.push(...monthly.map((target) => [code, ...target]));
    const target = monthly.reduce((sum, [month, amount]) => sum + (month >= "2026" ? amount : 0), 0);
    const format = name in FLAGSHIPS ? "flagship" : upTo(2) === 0 ? "station" : "roadside";
    const area = Math.min(900, 60 + 6 * size + upTo(120));
    const staff = index % 13 === 6 ? null : 3 + Math.round(size / 4) + upTo(4);
    const [rent, rating] = [10_000 * (3 * size + upTo(40)), (32 + upTo(17)) / 10];
    const facts = [
      code,
      name,
      prefecture + town,
      prefecture,
      format,
      area,
      staff,
      opened,
      isClosed ? "closed" : "open",
      rent,
    ];
    database.shops.push([...facts, rating]);
    sheetRows.push([...facts, sold[2025] ?? null, sold[2026] ?? null, target, rating]);
    const events = database.shop_events;
    if (name in OPENED) events.push([code, opened, opened, "opening", "New shop"]);
    if (isClosed) events.push([code, CLOSING_DAY, CLOSING_DAY, "closure", "The lease ended"]);
    if (name === CAMPAIGN.shop) events.push([code, CAMPAIGN.from, CAMPAIGN.to, "campaign", "Spring fair"]);
    if (name === RENOVATION.shop) events.push([code, RENOVATION.from, RENOVATION.to, "renovation", "Shut for a refit"]);
  }
  const header =
    "code,name,address,prefecture,format,floor area (m2),staff,opening date,status,monthly rent,sales 2025,sales 2026,target 2026,rating";
  return { sheet: { header: header.split(","), rows: sheetRows }, database };
}

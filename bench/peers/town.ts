// The made-up town that the tasks are about. Every figure follows from one seed.
import { type LatLng, metresBetween } from "../../src/runtime/values/place.ts";

export type Spot = LatLng & { readonly name: string };

let seed = 20_240_607;
function random(): number {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}

function somewhere(name: string): Spot {
  return { name, lat: Number((52.2 + random() * 0.03).toFixed(5)), lng: Number((-1.5 + random() * 0.05).toFixed(5)) };
}

const WORDS = (
  "Alder Birch Cedar Damson Elder Fennel Gorse Hazel Iris Juniper Kestrel Larch " +
  "Maple Nettle Orchid Poplar Quince Rowan Sorrel Thistle Umber Violet Willow Yarrow"
).split(" ");
const DISTRICTS = ["Harbour", "Old Town", "Hillside"];

function ofKind(count: number, ...endings: string[]): Spot[] {
  return endings.flatMap((ending) => WORDS.slice(0, count).map((word) => somewhere(`${word} ${ending}`)));
}

export const MUSEUM = somewhere("Tidewell Museum");
export const HOTEL = somewhere("Lantern Hotel");
export const STADIUM = somewhere("Copperfield Stadium");
export const DEPOT = somewhere("Marsh Depot");

export const PLACES = {
  cafe: ofKind(24, "Cafe", "Coffee House", "Tea Room"),
  pharmacy: ofKind(24, "Pharmacy"),
  bakery: ofKind(18, "Bakery"),
  station: ofKind(12, "Station"),
};

export const SHOPS = WORDS.map((word, index) => ({
  ...somewhere(`${word} Goods`),
  code: `S${101 + index}`,
  address: `${1 + Math.floor(random() * 90)} ${word} Street`,
  district: DISTRICTS[index % DISTRICTS.length] ?? "",
}));

export const SALES = Array.from({ length: 600 }, () => ({
  shop_code: SHOPS[Math.floor(random() * SHOPS.length)]?.code ?? "",
  month: 1 + Math.floor(random() * 12),
  amount: 20 + Math.floor(random() * 480),
}));

export const TABLES = {
  SHOPS: {
    header: ["code", "name", "address", "district"],
    rows: SHOPS.map(({ code, name, address, district }) => [code, name, address, district]),
  },
  SALES: {
    header: ["shop_code", "month", "amount"],
    rows: SALES.map(({ shop_code, month, amount }) => [shop_code, month, amount]),
  },
};

export function nearestFirst<T extends LatLng>(spots: readonly T[], point: LatLng): T[] {
  return spots.toSorted((a, b) => metresBetween(a, point) - metresBetween(b, point));
}

export function within(spots: readonly Spot[], point: LatLng, metres: number): Spot[] {
  return nearestFirst(spots, point).filter((spot) => metresBetween(spot, point) <= metres);
}

/** Roads are a third longer than the straight line, and journeys take whole minutes. */
export function journey(from: LatLng, to: LatLng, mode: string): { metres: number; minutes: number } {
  const metres = metresBetween(from, to) * 1.33;
  return { metres, minutes: Math.ceil(metres / (mode === "walk" ? 80 : 300)) };
}

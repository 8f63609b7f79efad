import { LocalPlaces } from "../../../src/providers/places/local-places.ts";
import { Table } from "../../../src/runtime/values/table.ts";

export const STATION = { lat: 34.9858, lng: 135.7588 };
export const PARIS = { lat: 48.8566, lng: 2.3522 };

/** A point so many metres north of `STATION`. */
export const north = (metres) => ({ lat: STATION.lat + metres / 111_195.08, lng: STATION.lng });

export const localPlaces = (records, name = "places.csv") =>
  new LocalPlaces(async () => [{ name, table: Table.fromRecords(records) }]);

export const namesOf = (places) => places.map(({ name }) => name);
export const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

export const googlePlace = (name, metres, fields = {}) => ({
  displayName: { text: name },
  location: { latitude: north(metres).lat, longitude: STATION.lng },
  ...fields,
});

export const osmNode = (tags, metres) => ({ type: "node", id: 1, lat: north(metres).lat, lon: STATION.lng, tags });

export const hotPepperShop = (name, metres, fields = {}) => ({
  name,
  ...north(metres),
  genre: { name: "和食" },
  budget: { name: "2001～3000円" },
  open: "月～日: 17:00～23:00",
  close: "なし",
  capacity: 40,
  party_capacity: "",
  urls: { pc: "https://example.org/shop" },
  ...fields,
});

export const hotPepperReply = (shop, total = shop.length) => ({
  results: { results_available: total, results_returned: String(shop.length), shop },
});

export const rakutenHotel = (hotelName, metres, fields = {}, totals = []) => [
  {
    hotelBasicInfo: {
      hotelName,
      latitude: north(metres).lat,
      longitude: STATION.lng,
      hotelMinCharge: 5000,
      reviewAverage: null,
      hotelInformationUrl: "https://example.org/hotel",
      ...fields,
    },
  },
  ...totals.map((total) => ({ roomInfo: [{ roomBasicInfo: {} }, { dailyCharge: { total } }] })),
];

export const rakutenReply = (hotels, pageCount = 1) => ({ pagingInfo: { pageCount }, hotels });

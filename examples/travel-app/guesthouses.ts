import { defineStep, place, z } from "stepline";

/** Invented. A real app would ask its own database. */
const HOUSES = [
  { name: "Dogenzaka House", lat: 35.6588, lng: 139.6985, beds: 6, price: 14_000 },
  { name: "Udagawa Loft", lat: 35.6609, lng: 139.6991, beds: 4, price: 19_500 },
  { name: "Miyamasu Attic", lat: 35.6599, lng: 139.7027, beds: 2, price: 11_000 },
  { name: "Naramachi Lodge", lat: 34.677, lng: 135.83, beds: 5, price: 12_500 },
];
const NEAR_DEGREES = 0.15;

export default defineStep({
  name: "GUESTHOUSES",
  summary: "Our own guesthouses near a place, with the price of a night.",
  input: z.object({ near: place(), guests: z.number().default(1) }),
  output: z.array(
    z.object({ name: z.string(), lat: z.number(), lng: z.number(), beds: z.number(), price: z.number() }),
  ),
  shows: ["beds", "price"],
  examples: [
    { question: "Guesthouses in Shibuya for 2 people", program: 'STAYS=GUESTHOUSES(near="Shibuya", guests=2)' },
  ],
  run: ({ near, guests }) =>
    HOUSES.filter(({ lat, lng, beds }) => beds >= guests && Math.hypot(lat - near.lat, lng - near.lng) < NEAR_DEGREES),
});

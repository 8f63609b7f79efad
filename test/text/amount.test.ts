import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { findNumber, readNumber } from "../../src/text/amount.ts";

describe("readNumber", () => {
  it.each([
    ["1,200", 1200],
    ["$80 million", 80e6],
    ["$1.1m", 1_100_000],
    ["2.9%", 2.9],
    ["−16", -16],
    ["▲1,200", -1200],
    ["(1,200)", -1200],
    ["16-", -16],
    ["１２３", 123],
    ["3万", 30_000],
    ["1億2,000万円", 120e6],
    ["2万5千", 25_000],
    ["1,200百万", 1.2e9],
    ["11th", 11],
    ["1946*", 1946],
    ["12[3]", 12],
    ["3:52.27", 232.27],
    ["2:03:59", 7439],
    ["1.234,5 €", 1234.5],
    ["1\u202f234", 1234],
    ["1'234.5", 1234.5],
    ["12,34,567", 1_234_567],
    ["-$5", -5],
    ["$-5", -5],
    [".5", 0.5],
    ["1.5E+3", 1500],
    ["-0", 0],
  ])("reads %s", (text, value) => expect(readNumber(text)).toBe(value));

  it.each([
    "",
    "-",
    "NO",
    "24–17",
    "1990-",
    "4B",
    "5m",
    "12E3",
    "10²",
    "1,2,3",
    "1.2.3",
    "0x10",
    "Infinity",
    "1e999",
    "5constructor",
    "3万2億",
  ])("finds no whole number in %s", (text) => expect(readNumber(text)).toBeUndefined());

  it("reads back what locales write", () => {
    const cents = fc.integer({ min: -1e12, max: 1e12 });
    const locale = fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "en-IN", "sv-SE");
    const property = fc.property(cents, locale, (amount, tag) => {
      expect(readNumber((amount / 100).toLocaleString(tag, { minimumFractionDigits: 2 }))).toBe(amount / 100);
    });
    fc.assert(property, { seed: 7 });
  });
});

describe("findNumber", () => {
  it.each([
    ["12 (3 pens)", 12],
    ["T4", 4],
    ["W 24–17", 24],
    ["U-21", 21],
    ["about −3.5 °C", -3.5],
    ["c. 1,200 seats", 1200],
    ["No.5", 5],
    ["US$2.5 billion (est.)", 2.5e9],
    ["3:52.27 WR", 232.27],
    ["約3万人", 30_000],
    ["7½", 7.5],
    ["none[1]", undefined],
  ])("finds the number in %s", (text, value) => expect(findNumber(text)).toBe(value));
});

it.each([
  ["1.234,5 kg", 1234.5],
  ["1 234,5 kg", 1234.5],
  ["1.234.567 people", 1_234_567],
  ["1,23,456 votes", 123_456],
  ["3 1/2 lengths", 3.5],
])("findNumber reads all of the number in %s", (text, value) => expect(findNumber(text)).toBe(value));

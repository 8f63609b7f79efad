import { expect, test } from "vitest";
import { inLanguage, messages } from "../../src/messages/index.ts";

test("a language gets its own catalogue", () => {
  expect(messages("en").answer.results(3)).toBe("3 results:");
  expect(messages("ja").answer.results(3)).toBe("3件あります。");
});

test.each(["zu", "", "constructor"])("%j has no catalogue, and gets English", (language) => {
  expect(messages(language)).toBe(messages("en"));
});

test("a step's own wording may be in a language that has no catalogue", () => {
  const wordings = { en: "Rain", de: "Regen" };
  expect(["de", "ja"].map((language) => inLanguage(language, wordings))).toEqual(["Regen", "Rain"]);
});

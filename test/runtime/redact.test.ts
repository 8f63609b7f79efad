import { expect, test } from "vitest";
import { redact } from "../../src/runtime/results/redact.ts";

test.each([
  ["one is a prefix of another", ["sk-1234", "sk-1234-LONGTAIL"], "key sk-1234-LONGTAIL.", "key [hidden]."],
  ["two overlap", ["abcd-12", "12-wxyz"], "abcd-12-wxyz, abcd-12", "[hidden], [hidden]"],
  ["one is URL-encoded", ["a/b c"], "?k=a%2Fb%20c&q=1", "?k=[hidden]&q=1"],
  ["one is part of the word that hides them", ["pass1", "hidden"], "pass1", "[hidden]"],
])("secrets are hidden whole when %s", (_, secrets, text, shown) => {
  expect(redact(text, secrets)).toBe(shown);
  expect(redact(text, secrets.toReversed())).toBe(shown);
});

import { expect, test } from "vitest";
import { defineStep, OptionsError, StepError, z } from "../../src/index.ts";
import { NotFoundError } from "../../src/runtime/errors.ts";
import { testEngine } from "../support/engine.ts";

const copy = await import("../../src/runtime/errors.ts?second-copy");

test("a StepError from another copy of the package is a failure and no crash", async () => {
  expect(copy.StepError).not.toBe(StepError);
  const run = () => Promise.reject(new copy.StepError("Sold out.", { code: "sold_out" }));
  const step = defineStep({ name: "BOOK", summary: "Books.", input: z.object({}), output: z.string(), run });
  const { error } = await (await testEngine({ steps: [step] })).run("A=BOOK()");
  expect(error.code).toBe("sold_out");
});

test("instanceof still tells the kinds of error apart", () => {
  expect(new copy.NotFoundError("x") instanceof OptionsError).toBe(true);
  expect(new OptionsError("x") instanceof NotFoundError).toBe(false);
  expect(new NotFoundError("x") instanceof NotFoundError).toBe(true);
  for (const other of [new OptionsError("x"), new Error("x"), "x", null, StepError])
    expect(other instanceof StepError).toBe(false);
});

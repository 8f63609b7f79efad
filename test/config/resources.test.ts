import { expect, test, vi } from "vitest";
import { Resources } from "../../src/config/resources.ts";
import { createEngine } from "../../src/index.ts";
import { Source } from "../../src/providers/sources/source.ts";
import { Store } from "../../src/store/store.ts";
import { Workspace } from "../../src/tables/sql/workspace.ts";

test.each([
  ["a built-in step", { builtins: ["ABSENT"] }],
  ["an endpoint", { endpoints: { bad: "nowhere" } }],
  ["a table", { tables: { T: { path: "absent.csv" } } }],
  ["an example", { examples: [{ question: "Why?", program: "A=ABSENT()" }] }],
  ["a setting", { env: { STEPLINE_REUSE: "sometimes" } }],
])("when %s is refused, what was opened is closed", async (_, options) => {
  const closes = [Workspace, Store, Source].map(({ prototype }) => vi.spyOn(prototype, "close"));
  await expect(createEngine({ env: {}, sources: { sales: "sqlite:sales.db" }, ...options })).rejects.toMatchObject({
    name: "OptionsError",
  });
  expect(closes.map(({ mock }) => mock.calls.length)).toEqual([1, 1, 1]);
  vi.restoreAllMocks();
});

test("things close newest first and once, even past one that fails", async () => {
  const closed = [];
  const resources = new Resources();
  resources.add({ close: async () => closed.push("first") });
  resources.add({ close: () => Promise.reject(new Error("stuck")) });
  resources.add({ close: async () => closed.push("last") });
  await expect(resources.close()).rejects.toThrow("stuck");
  await expect(resources.close()).rejects.toThrow("stuck");
  expect(closed).toEqual(["last", "first"]);
});

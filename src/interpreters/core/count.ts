import { z } from "zod";
import { anyValue, defineStep } from "../../kit/steps.ts";
import { isList, Table } from "../../kit/values.ts";

export const count = defineStep({
  name: "COUNT",
  summary: "The number of rows or items.",
  input: z.object({ items: anyValue().describe("A table or a list. `None` counts as 0, and any other value as 1.") }),
  output: z.number(),
  examples: [
    {
      question: "How many hikes are longer than 12 km?",
      tables: { HIKES: ["Trail", "Length km", "Region"] },
      program:
        "LONG=SELECT_ROW(table=HIKES, where=\"length_km > 12\")\nN=COUNT(items=LONG)\nDONE=RESULT(var=N, say=\"{N} {'hike is' if N == 1 else 'hikes are'} longer than 12 km.\")",
    },
    {
      question: "在庫が10個未満の商品はいくつある？",
      tables: { STOCK: ["商品", "在庫", "単価"] },
      program:
        'LOW=SELECT_ROW(table=STOCK, where="在庫 < 10")\nN=COUNT(items=LOW)\nDONE=RESULT(var=N, say="在庫が10個未満の商品は{N}件です。")',
    },
    {
      question: "How many members are listed?",
      tables: { MEMBERS: ["Name", "Joined"] },
      program: "N=COUNT(items=MEMBERS)",
    },
  ],
  run({ items }) {
    if (items instanceof Table) return items.rowCount;
    if (isList(items)) return items.length;
    return items === null ? 0 : 1;
  },
});

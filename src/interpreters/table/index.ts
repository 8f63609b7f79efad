import type { Step } from "../../kit/steps.ts";
import { addColumn } from "./add-column.ts";
import { chart } from "./chart.ts";
import { combine } from "./combine.ts";
import { groupBy } from "./group-by.ts";
import { join } from "./join.ts";
import { python } from "./python.ts";
import { selectColumn } from "./select-column.ts";
import { selectRow } from "./select-row.ts";
import { sortBy } from "./sort-by.ts";
import { sqlStep } from "./sql.ts";

export const tableSteps: readonly Step[] = [
  selectRow,
  selectColumn,
  addColumn,
  groupBy,
  sortBy,
  join,
  combine,
  sqlStep,
  chart,
  python,
];

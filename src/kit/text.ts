// What is said to people, and folding and formatting text.

export * from "../messages/index.ts";
export * from "../text/amount.ts";
export { decimalResult } from "../text/decimals.ts";
export * from "../text/figures.ts";
export * from "../text/fold.ts";
export * from "../text/format.ts";
export * from "../text/time-text.ts";

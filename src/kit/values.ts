// Tables, places and the other values of a program.

export { coerce, describeMismatch, single } from "../runtime/values/coerce.ts";
export * from "../runtime/values/handles.ts";
export { toJson } from "../runtime/values/json.ts";
export { pipeTable } from "../runtime/values/pipe-table.ts";
export * from "../runtime/values/place.ts";
export * from "../runtime/values/table.ts";
export * from "../runtime/values/value.ts";

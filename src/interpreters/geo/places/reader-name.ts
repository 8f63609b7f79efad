import type { Place } from "../../../kit/values.ts";

/** A place's name for a warning or a question back, which are worded before the answer is. */
export function readerName({ name, name_en }: Place, language: string): string {
  return language !== "ja" && typeof name_en === "string" && name_en !== "" ? name_en : name;
}

import type { Attribution } from "../steps/context.ts";

export function mergeAttributions(...lists: (readonly Attribution[] | undefined)[]): Attribution[] {
  return [...new Map(lists.flatMap((list = []) => list.map((item) => [item.text, item] as const))).values()];
}

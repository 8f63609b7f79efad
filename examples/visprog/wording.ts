import { inLanguage } from "stepline/kit";
import type { Region } from "./region.ts";

export const describeCount = ({ length }: readonly unknown[], language: string): string =>
  inLanguage(language, { en: `Found in the picture: ${length}.`, ja: `画像の中に${length}件見つかりました。` });

/** Each category once, with its number if there are several. */
export function describeObjects(
  objects: readonly Region[],
  language: string,
  wording: { list(items: string[]): string },
): string {
  const counts = new Map<string, number>();
  for (const { category } of objects) if (category) counts.set(category, (counts.get(category) ?? 0) + 1);
  if (counts.size === 0) return describeCount(objects, language);
  return wording.list([...counts].map(([category, count]) => (count > 1 ? `${category} ×${count}` : category)));
}

export const describeImage = (_: unknown, language: string): string =>
  inLanguage(language, { en: "Here is the picture.", ja: "画像はこちらです。" });

import type { ReactNode } from "react";
import { isPicture } from "../../../src/runtime/results/picture.ts";
import { defineTexts } from "../language.ts";

const useTexts = defineTexts({ picture: "The step's picture" }, { picture: "ステップの画像" });

/** Only an inline image is shown, so a step cannot make the page fetch anything. */
export function Picture({ url, label }: { url: unknown; label?: string }): ReactNode {
  const texts = useTexts();
  return isPicture(url) && <img className="picture" src={url} alt={label ?? texts.picture} />;
}

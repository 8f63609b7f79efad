import type { ReactNode } from "react";
import type { Reach } from "../../../../src/planners/reuse/reach.ts";
import { defineTexts } from "../../language.ts";

const useTexts = defineTexts(
  {
    shape: "It will answer these questions at once, with no model, and guide the model on similar ones:",
    exact: "It will answer this very question at once, with no model, and guide the model on similar ones.",
    shown: "It will answer no question by itself. The model is shown it for similar questions.",
    slots: {
      place: "any place",
      places: "any places",
      point: "any coordinates",
      url: "any URL",
      number: "any number",
      length: "any distance",
      time: "any time",
      column: "any column",
      cell: "any value",
      category: "any kind of place",
      food: "any kind of food",
      lodging: "any kind of lodging",
    },
  },
  {
    shape: "次の形の質問にはモデルなしですぐに答え、似た質問ではモデルの手本になります。",
    exact: "この質問にはモデルなしですぐに答え、似た質問ではモデルの手本になります。",
    shown: "この例だけで答える質問はありません。似た質問のときにモデルに見せます。",
    slots: {
      place: "場所",
      places: "複数の場所",
      point: "座標",
      url: "URL",
      number: "数",
      length: "距離",
      time: "日時",
      column: "列",
      cell: "値",
      category: "場所の種類",
      food: "飲食店の種類",
      lodging: "宿の種類",
    },
  },
);

/** Says which questions an example will answer. */
export function QuestionsAnswered({ shape }: Pick<Reach, "shape">): ReactNode {
  const texts = useTexts();
  const hasSlots = shape?.some((part) => typeof part !== "string");
  return (
    <div className="notice confirm" role="status">
      <p>{hasSlots ? texts.shape : shape ? texts.exact : texts.shown}</p>
      {hasSlots && (
        <strong>
          {shape?.map((part, index) =>
            typeof part === "string" ? (
              part
            ) : (
              <span key={index} className="slot">
                {texts.slots[part.slot]}
              </span>
            ),
          )}
        </strong>
      )}
    </div>
  );
}

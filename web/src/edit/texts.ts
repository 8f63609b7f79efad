import { defineTexts } from "../language.ts";
import type { Refusal } from "./program/edits.ts";

const refusals: Record<Refusal, string> = {
  bad_value: "That is not a formula, so the program is unchanged. Text goes in quotes.",
  bad_name: "A name is letters, digits and _, and starts with a letter.",
  name_taken: "That name is already in use.",
  named_in_code: "SQL or Python refers to this name. Rename it in the text.",
  cycle: "That wire would make a step depend on itself.",
  changes_meaning: "That wire needs the lines in another order, or a name that is set only once. Edit the text.",
};

export const useEditorTexts = defineTexts(
  {
    refusals,
    add: "Add step",
    step: "Step",
    parameters: "Parameters",
    needsValue: (name: string) => `Give ${name} a value to try, of its type and among any allowed values.`,
    replaced: "Unsaved work:",
    restore: "Bring it back",
    dismiss: "Discard",
    noSteps: "The steps could not be loaded.",
    retry: "Try again",
  },
  {
    refusals: {
      bad_value: "式として読めないため、プログラムは変えていません。テキストは引用符で囲みます。",
      bad_name: "名前には文字、数字、_ が使えます。先頭は文字にしてください。",
      name_taken: "その名前はすでに使われています。",
      named_in_code: "SQLまたはPythonがこの名前を参照しています。テキストで変更してください。",
      cycle: "ステップが自分自身に依存するため、つなげません。",
      changes_meaning: "行の順序を変えるか、名前の重複をなくす必要があります。テキストで編集してください。",
    },
    add: "ステップを追加",
    step: "ステップ",
    parameters: "パラメーター",
    needsValue: (name) => `${name}に、型と「使える値」に合う「試す値」を入れてください。`,
    replaced: "未保存のプログラム:",
    restore: "これに戻す",
    dismiss: "破棄",
    noSteps: "ステップの一覧を読み込めませんでした。",
    retry: "再試行",
  },
);

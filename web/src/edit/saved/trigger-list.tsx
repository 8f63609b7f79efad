import type { ReactNode } from "react";
import type { Trigger } from "stepline/client";
import { Icon } from "../../icon.tsx";
import { defineTexts } from "../../language.ts";
import { Labelled } from "../controls.tsx";

const useTexts = defineTexts(
  {
    title: "Suggest it when",
    hours: "The place's time is within",
    near: "The user is near (lat, lng, metres)",
    movedM: "The user has moved (metres)",
    ahead: "Show nothing; only read its pages ahead",
    blank: "Fill in at least one of these.",
    add: "Add a trigger",
    remove: "Remove the trigger",
  },
  {
    title: "おすすめする条件",
    hours: "現地の時間帯",
    near: "この範囲にいる（緯度, 経度, 半径m）",
    movedM: "移動した距離（m）",
    ahead: "表示せず、ページの先読みだけを行う",
    blank: "1つ以上入力してください。",
    add: "条件を追加",
    remove: "条件を削除",
  },
);

/** A trigger as it is typed. */
export interface TypedTrigger {
  readonly hours: string;
  readonly near: string;
  readonly movedM: string;
  readonly ahead: boolean;
}

export function typedTrigger({ hours = "", near, movedM, ahead = false }: Trigger): TypedTrigger {
  return { hours, near: near ? `${near.lat}, ${near.lng}, ${near.radiusM}` : "", movedM: `${movedM ?? ""}`, ahead };
}

export function declaredTrigger({ hours, near, movedM, ahead }: TypedTrigger): Trigger {
  const [lat = Number.NaN, lng = Number.NaN, radiusM = Number.NaN] = near.split(",").map(Number);
  return {
    hours: hours.trim() || undefined,
    near: near.trim() ? { lat, lng, radiusM } : undefined,
    movedM: movedM ? Number(movedM) : undefined,
    ahead: ahead || undefined,
  };
}

export const isBlank = (typed: TypedTrigger): boolean => !Object.values(declaredTrigger(typed)).some(Boolean);

const FIELDS = [
  ["hours", { placeholder: "Mo-Fr 11:30-13:30" }],
  ["near", { placeholder: "35.0142, 135.7482, 200", pattern: String.raw`( *-?[\d.]+ *,){2} *[\d.]+ *` }],
  ["movedM", { type: "number", min: 1, step: "any" }],
] as const;

interface TriggerListProps {
  readonly triggers: readonly TypedTrigger[];
  onChange(triggers: TypedTrigger[]): void;
}

export function TriggerList({ triggers, onChange }: TriggerListProps): ReactNode {
  const texts = useTexts();
  const change = (at: number, part: Partial<TypedTrigger>): void =>
    onChange(triggers.map((trigger, index) => (index === at ? { ...trigger, ...part } : trigger)));
  return (
    <>
      {[...triggers.entries()].map(([at, trigger]) => (
        <fieldset key={at} className="stack trigger">
          <legend>{texts.title}</legend>
          {FIELDS.map(([field, attributes]) => (
            <Labelled key={field} label={texts[field]}>
              <input
                {...attributes}
                value={trigger[field]}
                onChange={({ target }) => change(at, { [field]: target.value })}
              />
            </Labelled>
          ))}
          <label className="tick">
            <input
              type="checkbox"
              checked={trigger.ahead}
              onChange={({ target }) => change(at, { ahead: target.checked })}
            />
            {texts.ahead}
          </label>
          <div className="row">
            <p className="grow muted">{isBlank(trigger) && texts.blank}</p>
            <button type="button" className="quiet" onClick={() => onChange(triggers.toSpliced(at, 1))}>
              {texts.remove}
            </button>
          </div>
        </fieldset>
      ))}
      <button type="button" className="more" onClick={() => onChange([...triggers, typedTrigger({})])}>
        <Icon name="plus" />
        {texts.add}
      </button>
    </>
  );
}

/** A saved trigger, in the words of its form. */
export function TriggerSummary({ trigger }: { trigger: Trigger }): ReactNode {
  const [texts, typed] = [useTexts(), typedTrigger(trigger)];
  const parts = FIELDS.map(([field]) => typed[field] && `${texts[field]}: ${typed[field]}`);
  return <p className="muted">{[...parts, typed.ahead && texts.ahead].filter(Boolean).join(" · ")}</p>;
}

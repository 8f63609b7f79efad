import type { ReactNode } from "react";
import { Icon, IconButton } from "../../icon.tsx";
import { defineTexts } from "../../language.ts";
import { Labelled } from "../controls.tsx";
import { isMisnamed, isMistyped, type TriedParameter, trialValue } from "./parameters.ts";

const useTexts = defineTexts(
  {
    about: "A parameter is a variable that the caller of a saved program sets.",
    add: "Add parameter",
    parameter: (position: number) => `Parameter ${position}`,
    remove: "Remove parameter",
    name: "Name",
    type: "Type",
    misnamed:
      "To be saved, a name must be ASCII letters, digits and _, as in CITY, and not a reserved word such as GPS.",
    trial: "Value to try",
    optional: "Optional, with this value as its default",
    more: "Description and limits",
    description: "Description",
    choices: "Allowed values, one a line",
    columns: "Required columns, one a line",
    table: "the table of this name",
    types: { text: "Text", number: "Number", boolean: "True or false", list: "List", place: "Place", table: "Table" },
  },
  {
    about: "パラメーターは、保存したプログラムを呼び出す側が値を決める変数です。",
    add: "パラメーターを追加",
    parameter: (position) => `パラメーター${position}`,
    remove: "パラメーターを削除",
    name: "名前",
    type: "型",
    misnamed: "保存するには、名前をCITYのように半角の英数字と _ にします。GPSなどの予約語は使えません。",
    trial: "試す値",
    optional: "省略可（この値を既定値にする）",
    more: "説明と制限",
    description: "説明",
    choices: "使える値（1行に1つ）",
    columns: "必要な列（1行に1つ）",
    table: "同じ名前の表",
    types: { text: "テキスト", number: "数値", boolean: "真偽", list: "リスト", place: "場所", table: "表" },
  },
);

const SAMPLES = { text: "", number: "10", boolean: "true / false", list: "a, b, c", place: "35.01,135.77" };

interface RowProps {
  readonly parameter: TriedParameter;
  readonly position: number;
  onChange(next?: TriedParameter): void;
}

function Row({ parameter, position, onChange }: RowProps): ReactNode {
  const texts = useTexts();
  const { name, type, trial, description = "" } = parameter;
  const isOptional = parameter.default !== undefined;
  const limit = type === "text" ? "choices" : type === "table" ? "columns" : undefined;
  const isBadName = name !== "" && isMisnamed(parameter);
  function changeValue(part: Partial<TriedParameter>, hasDefault = isOptional): void {
    const next = { ...parameter, ...part };
    onChange({ ...next, default: hasDefault ? (trialValue(next) ?? null) : undefined });
  }
  return (
    <fieldset className="parameter" aria-label={texts.parameter(position)}>
      <div className="field-grid">
        <Labelled label={texts.name}>
          <input
            value={name}
            placeholder="CITY"
            aria-invalid={isBadName}
            spellCheck={false}
            onChange={({ target }) => onChange({ ...parameter, name: target.value.trim() })}
          />
        </Labelled>
        <Labelled label={texts.type}>
          <select
            value={type}
            onChange={({ target }) =>
              changeValue({ type: target.value as typeof type, choices: undefined, columns: undefined })
            }
          >
            {Object.entries(texts.types).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        </Labelled>
        <Labelled label={texts.trial}>
          <input
            value={type === "table" ? "" : trial}
            disabled={type === "table"}
            placeholder={type === "table" ? texts.table : SAMPLES[type]}
            aria-invalid={isMistyped(parameter)}
            onChange={({ target }) => changeValue({ trial: target.value })}
          />
        </Labelled>
      </div>
      <IconButton icon="close" label={texts.remove} onClick={() => onChange()} />
      {isBadName && <p className="notice warn">{texts.misnamed}</p>}
      <label className="tick">
        <input type="checkbox" checked={isOptional} onChange={({ target }) => changeValue({}, target.checked)} />
        {texts.optional}
      </label>
      <details className="fold">
        <summary>{texts.more}</summary>
        <div className="field-grid">
          <Labelled label={texts.description}>
            <input
              value={description}
              onChange={({ target }) => onChange({ ...parameter, description: target.value || undefined })}
            />
          </Labelled>
          {limit && (
            <Labelled label={texts[limit]}>
              <textarea
                value={parameter[limit]?.join("\n") ?? ""}
                onChange={({ target }) => onChange({ ...parameter, [limit]: target.value.split("\n") })}
              />
            </Labelled>
          )}
        </div>
      </details>
    </fieldset>
  );
}

interface ParameterListProps {
  readonly parameters: readonly TriedParameter[];
  /** A variable that the program uses and nothing sets, to name the next parameter after. */
  readonly unset: string | undefined;
  onChange(parameters: readonly TriedParameter[]): void;
}

export function ParameterList({ parameters, unset = "", onChange }: ParameterListProps): ReactNode {
  const texts = useTexts();
  return (
    <div className="stack">
      <div className="row wrap">
        <p className="grow muted small">{texts.about}</p>
        <button type="button" onClick={() => onChange([...parameters, { name: unset, type: "text", trial: "" }])}>
          <Icon name="plus" />
          {texts.add}
        </button>
      </div>
      {parameters.map((parameter, index) => (
        <Row
          key={index}
          parameter={parameter}
          position={index + 1}
          onChange={(next) => onChange(parameters.toSpliced(index, 1, ...(next ? [next] : [])))}
        />
      ))}
    </div>
  );
}

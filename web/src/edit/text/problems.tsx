import type { ReactNode } from "react";
import type { Diagnostic } from "stepline/client";
import { Icon } from "../../icon.tsx";
import { defineTexts } from "../../language.ts";
import { Prose } from "../controls.tsx";
import { useReason } from "../requests.ts";
import type { Check } from "../use-check.ts";

const useTexts = defineTexts(
  {
    clean: "No problems",
    checking: "Checking…",
    empty: "Type a program, or add a step below.",
    unchecked: "The program was not checked.",
    line: (line: number) => `Line ${line}`,
  },
  {
    clean: "問題はありません",
    checking: "検査中…",
    empty: "プログラムを入力するか、下でステップを追加してください。",
    unchecked: "プログラムを検査できませんでした。",
    line: (line) => `${line}行目`,
  },
);

interface ProblemsProps {
  readonly text: string;
  readonly check: Check | undefined;
  onPick(diagnostic: Diagnostic): void;
}

export function Problems({ text, check, onPick }: ProblemsProps): ReactNode {
  const [texts, reasonOf] = [useTexts(), useReason()];
  const isClean = check?.text === text && !check.error && check.diagnostics.length === 0;
  const waiting = text.trim() === "" ? texts.empty : texts.checking;
  return (
    <div className="problems" role="status">
      {check?.error !== undefined && <p className="fault">{`${texts.unchecked} ${reasonOf(check.error)}`}</p>}
      {check?.diagnostics.map((diagnostic, index) => (
        <button key={index} type="button" onClick={() => onPick(diagnostic)}>
          <strong>{texts.line(diagnostic.line)}</strong>
          <span>
            <Prose text={diagnostic.message} />{" "}
            <span className="muted">
              <Prose text={diagnostic.hint} />
            </span>
          </span>
        </button>
      ))}
      {!check?.error && !check?.diagnostics.length && (
        <p className="row muted">
          {isClean && <Icon name="check" />}
          {isClean ? texts.clean : waiting}
        </p>
      )}
    </div>
  );
}

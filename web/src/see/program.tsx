import { type ReactNode, useState } from "react";
import type { Json, StepReport } from "stepline/client";
import type { Line } from "stepline/react";
import { thumbnailOf } from "../../../src/runtime/results/picture.ts";
import { Icon, type IconName } from "../icon.tsx";
import { defineTexts } from "../language.ts";
import { isTable } from "./cells.tsx";
import { Picture } from "./picture.tsx";
import { Value } from "./value.tsx";
import { useView } from "./view.tsx";

const useTexts = defineTexts(
  {
    program: "Program",
    details: "Details for developers",
    byModel: "written by the model",
    reused: "reused from a known question",
    prepared: "run as written",
    input: "In",
    output: "Out",
    rows: (count: number) => (count === 1 ? "1 row" : `${count.toLocaleString()} rows`),
    attempts: (count: number) => (count === 1 ? "1 program was given up" : `${count} programs were given up`),
    statuses: { running: "running", ok: "done", failed: "failed", skipped: "skipped", not_run: "not run" },
  },
  {
    program: "プログラム",
    details: "開発者向けの詳細",
    byModel: "モデルが作成",
    reused: "既知の質問から再利用",
    prepared: "用意されたものをそのまま実行",
    input: "入力",
    output: "出力",
    rows: (count) => `${count.toLocaleString()}行`,
    attempts: (count) => `書き直す前のプログラム（${count}件）`,
    statuses: { running: "実行中", ok: "完了", failed: "失敗", skipped: "スキップ", not_run: "未実行" },
  },
);

const MARKS: Partial<Record<Line["status"], IconName>> = { ok: "check", failed: "close" };
const TOKENS = /("""[\s\S]*?"""|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\b[A-Z][A-Z_0-9]*(?=\()|\b[a-z_]+=(?!=))/;

function Code({ text }: { text: string }): ReactNode {
  const kindOf = (token: string): string =>
    /^["']/.test(token) ? "string" : token.endsWith("=") ? "argument" : "step";
  return (
    <code>
      {text.split(TOKENS).map((token, index) => (
        <span key={index} className={index % 2 ? kindOf(token) : undefined}>
          {token}
        </span>
      ))}
    </code>
  );
}

const duration = (ms: number): string =>
  ms >= 1000 ? `${(ms / 1000).toFixed(1)} s` : `${ms < 1 ? "<1" : Math.round(ms)} ms`;

function Variable({ side, name, value }: { side: string; name: string; value: Json | undefined }): ReactNode {
  return (
    <div className="variable">
      <h3 className="caption">
        {side} <code>{name}</code>
      </h3>
      <Value value={value ?? null} label={`${side} ${name}`} />
    </div>
  );
}

function Rationale({ step }: { step: StepReport }): ReactNode {
  const earlier = useView().shown.lines.flatMap((other) => (other.line < step.line && other.step) || []);
  const texts = useTexts();
  return (
    <div className="rationale stack">
      {step.inputs?.map(({ name, preview = earlier.findLast(({ variable }) => variable === name)?.preview }) => (
        <Variable key={name} side={texts.input} name={name} value={preview} />
      ))}
      <Picture url={step.picture} />
      {step.status === "ok" && !(step.picture && thumbnailOf(step.preview)) && (
        <Variable side={texts.output} name={step.variable} value={step.preview} />
      )}
    </div>
  );
}

function ProgramLine({ line: { text, status, step }, faults }: { line: Line; faults: readonly string[] }): ReactNode {
  const texts = useTexts();
  const [isOpen, setOpen] = useState(false);
  const hasRun = step && (status === "ok" || status === "failed");
  const facts = [
    status !== "ok" && texts.statuses[status],
    isTable(step?.preview) && texts.rows(step.preview.rowCount),
    hasRun && duration(step.ms),
  ];
  return (
    <li data-status={status}>
      <button type="button" className="line" disabled={!hasRun} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <span className="mark" role="img" aria-label={texts.statuses[status]}>
          {status === "running" ? <span className="spinner" /> : <Icon name={MARKS[status] ?? "minus"} />}
        </span>
        <Code text={text} />
        <span className="facts">{facts.filter(Boolean).join(" · ")}</span>
      </button>
      {faults.map((fault) => (
        <p key={fault} className="fault">
          {fault}
        </p>
      ))}
      {isOpen && step && <Rationale step={step} />}
    </li>
  );
}

/** All that is for the developer, folded away: the lines with their values, and the faults in their own words. */
export function Program(): ReactNode {
  const { lines, result, error } = useView().shown;
  const texts = useTexts();
  const attempts = result?.attempts ?? [];
  const faults = [error, result?.error?.line === undefined ? result?.error : undefined, ...(result?.warnings ?? [])];
  const remarks = [...new Set(faults.flatMap((fault) => (fault ? `${fault.code}: ${fault.message}` : [])))];
  if (lines.length === 0 && attempts.length === 0 && remarks.length === 0) return null;
  const source = result && texts[result.strategy === "reuse" ? "reused" : result.strategy ? "byModel" : "prepared"];
  const faultsOf = ({ line, step }: Line): string[] => [
    ...(step?.error ? [step.error.message] : []),
    ...(result?.error?.diagnostics ?? []).flatMap((fault) =>
      fault.line === line ? `${fault.message} ${fault.hint ?? ""}` : [],
    ),
  ];
  return (
    <details className="program fold">
      <summary>{lines.length > 0 ? [texts.program, source].filter(Boolean).join(" · ") : texts.details}</summary>
      <ol className="lines">
        {lines.map((line) => (
          <ProgramLine key={line.line} line={line} faults={faultsOf(line)} />
        ))}
      </ol>
      {remarks.map((remark) => (
        <p key={remark} className="remark" lang="en">
          {remark}
        </p>
      ))}
      {attempts.length > 0 && (
        <details className="fold">
          <summary>{texts.attempts(attempts.length)}</summary>
          {attempts.map(({ program, diagnostics, critique }, attempt) => (
            <div key={attempt} className="attempt">
              <Code text={program} />
              <p className="fault">{critique ?? diagnostics?.map(({ message }) => message).join("\n")}</p>
            </div>
          ))}
        </details>
      )}
    </details>
  );
}

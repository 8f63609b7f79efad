import "@xyflow/react/dist/base.css";
import "./styles/editor.css";
import "./styles/text.css";
import "./styles/graph.css";
import "./styles/dialogs.css";
import { ReactFlowProvider } from "@xyflow/react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Diagnostic, StepInfo } from "stepline/client";
import type { Position } from "../../../src/parser/diagnostic.ts";
import type { EditorProps } from "../editor-props.ts";
import { Icon } from "../icon.tsx";
import { useSession } from "../session.ts";
import { Failure, onSingleClick } from "./controls.tsx";
import { GraphView } from "./graph/graph-view.tsx";
import { Palette } from "./graph/palette.tsx";
import { Inspector } from "./inspect/inspector.tsx";
import { addStep, type Edit } from "./program/edits.ts";
import { lineAt, outlineOf } from "./program/outline.ts";
import { runOptionsOf } from "./run-options.ts";
import { ParameterList } from "./saved/parameter-list.tsx";
import { lacksValue } from "./saved/parameters.ts";
import { type StoreDialog, StoreDialogs } from "./saved/store-dialogs.tsx";
import { Problems } from "./text/problems.tsx";
import { type TextHandle, TextView } from "./text/text-view.tsx";
import { useEditorTexts } from "./texts.ts";
import { Toolbar } from "./toolbar.tsx";
import { ownerOf, useDraft } from "./use-draft.ts";
import { useProgram } from "./use-program.ts";
import { useShortcuts } from "./use-shortcuts.ts";

const NO_DIAGNOSTICS: readonly Diagnostic[] = [];

/** Starts afresh for each API key, so that no one sees another's drafts. */
export default function Editor(props: EditorProps): ReactNode {
  const owner = ownerOf(useSession().apiKey);
  return <OwnEditor key={owner} owner={owner} {...props} />;
}

function OwnEditor({ owner, ...props }: EditorProps & { readonly owner: number }): ReactNode {
  const texts = useEditorTexts();
  const drafts = useDraft(props, owner);
  const { draft, change } = drafts;
  const { text, parameters } = draft;
  const { steps, outline, check, declared, usedFiles, unset, vocabulary } = useProgram(draft, props);
  const [cursor, setCursor] = useState<Position>();
  const [tab, setTab] = useState<"step" | "parameters">("step");
  const [dialog, setDialog] = useState<StoreDialog | "palette">();
  const [complaint, setComplaint] = useState<string>();
  const textView = useRef<TextHandle>(null);
  const root = useRef<HTMLDivElement>(null);
  const opener = useRef<Element>(null);
  const line = cursor && lineAt(outline, cursor);
  const result = props.result?.program === text ? props.result : undefined;

  // A dialog that is taken off the page does not hand the focus back by itself.
  useEffect(() => {
    if (!dialog && opener.current instanceof HTMLElement) opener.current.focus();
  }, [dialog]);
  function show(next: StoreDialog | "palette"): void {
    opener.current = document.activeElement;
    setDialog(next);
  }
  // A slow reply may close its dialog after another has been opened.
  const close = (): void => setDialog((present) => (present === dialog ? undefined : present));

  function select(at: Position | undefined): void {
    setCursor(at);
    setTab("step");
  }
  function apply(edit: Edit): boolean {
    setComplaint("refused" in edit ? texts.refusals[edit.refused] : undefined);
    if ("refused" in edit) return false;
    change({ text: edit.text });
    select(outlineOf(edit.text, outline.catalogue).lines[edit.index ?? -1]?.at);
    return true;
  }
  function add(step: StepInfo): void {
    apply(addStep(outline, step, vocabulary.given));
    close();
  }
  async function run(): Promise<void> {
    const lacking = parameters.find(lacksValue);
    setComplaint(lacking && texts.needsValue(lacking.name));
    if (lacking) setTab("parameters");
    if (lacking || text.trim() === "") return;
    drafts.markRun(true);
    const question = draft.example?.question ?? (draft.question || draft.saved?.summary || draft.saved?.name) ?? "";
    if (!(await props.run(text, { ...runOptionsOf(draft), question }))) drafts.markRun(false);
    // On a phone the answer is below the editor.
    requestAnimationFrame(() => document.querySelector(".stage .answer")?.scrollIntoView({ block: "nearest" }));
  }

  const history = (direction: "undo" | "redo"): void => textView.current?.[direction]();
  useShortcuts(root, { run, history });

  return (
    <div ref={root} className="editor">
      <Toolbar draft={draft} onDialog={show} onRun={run} onHistory={history} />
      {drafts.replaced.map((other) => (
        <div key={other.id} className="notice row" role="status">
          <span className="grow replaced">
            {texts.replaced} <code>{other.saved?.name ?? other.text}</code>
          </span>
          <button type="button" onClick={onSingleClick(() => drafts.restore(other))}>
            {texts.restore}
          </button>
          <button type="button" className="quiet" onClick={onSingleClick(() => drafts.forget(other))}>
            {texts.dismiss}
          </button>
        </div>
      ))}
      {steps.error && (
        <div className="notice bad row" role="alert">
          <span className="grow">{`${texts.noSteps} ${steps.error}`}</span>
          <button type="button" onClick={steps.reload}>
            {texts.retry}
          </button>
        </div>
      )}
      <TextView
        key={draft.id}
        ref={textView}
        {...{ text, check, vocabulary }}
        onChange={(typed) => {
          change({ text: typed });
          setComplaint(undefined);
        }}
        onCursor={setCursor}
        onRun={run}
      />
      <Problems text={text} check={check} onPick={(diagnostic) => textView.current?.goTo(diagnostic)} />
      <ReactFlowProvider>
        <GraphView
          outline={outline}
          given={declared}
          selected={line?.index}
          diagnostics={check?.text === text ? check.diagnostics : NO_DIAGNOSTICS}
          reports={result?.steps}
          onSelect={(index) => select(outline.lines[index]?.at)}
          onEdit={apply}
        >
          <button type="button" disabled={!steps.value} onClick={() => show("palette")}>
            <Icon name="plus" />
            {texts.add}
          </button>
        </GraphView>
      </ReactFlowProvider>
      <div className="editor-details">
        <div className="switch">
          {(["step", "parameters"] as const).map((name) => (
            <button key={name} type="button" aria-pressed={tab === name} onClick={() => setTab(name)}>
              {texts[name]}
              {name === "parameters" && parameters.length > 0 && ` (${parameters.length})`}
            </button>
          ))}
        </div>
        <Failure message={complaint} />
        {tab === "step" ? (
          <Inspector outline={outline} line={line} given={vocabulary.given} onEdit={apply} />
        ) : (
          <ParameterList parameters={parameters} unset={unset} onChange={(next) => change({ parameters: next })} />
        )}
      </div>
      {dialog === "palette" && <Palette steps={steps.value ?? []} onPick={add} onClose={close} />}
      {dialog && dialog !== "palette" && (
        <StoreDialogs
          {...props}
          {...{ result, drafts, usedFiles }}
          shown={dialog}
          onStepsChanged={steps.reload}
          onClose={close}
        />
      )}
    </div>
  );
}

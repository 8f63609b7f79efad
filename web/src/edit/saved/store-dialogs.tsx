import type { ReactNode } from "react";
import type { SavedProgram, StoredExample } from "stepline/client";
import type { EditorProps } from "../../editor-props.ts";
import type { Drafts } from "../use-draft.ts";
import { CurlDialog } from "./curl-dialog.tsx";
import { ExamplesDialog } from "./examples-dialog.tsx";
import { KeepDialog } from "./keep-dialog.tsx";
import { tried } from "./parameters.ts";
import { ProgramsDialog } from "./programs-dialog.tsx";
import { SaveDialog } from "./save-dialog.tsx";
import { WholeStoreDialog } from "./whole-store-dialog.tsx";

export type StoreDialog = "save" | "programs" | "curl" | "keep" | "examples" | "store";

interface StoreDialogsProps extends EditorProps {
  readonly shown: StoreDialog;
  readonly drafts: Drafts;
  /** The dropped files that the draft uses. */
  readonly usedFiles: EditorProps["tables"];
  /** A published program is a step. */
  onStepsChanged(): void;
  onClose(): void;
}

/** Shows one dialog, and brings the draft up to date with what was done in it. */
export function StoreDialogs({ shown, drafts, onStepsChanged, onClose, ...page }: StoreDialogsProps): ReactNode {
  const { draft, change } = drafts;
  const shared = { ...page, draft, onClose };
  function onOpen(source: SavedProgram | StoredExample): void {
    drafts.open(source);
    onClose();
  }
  function onSaved(saved: SavedProgram): void {
    // The server's spelling of each default, with the values being tried.
    const parameters = saved.parameters
      .map(tried)
      .map((own, at) => ({ ...own, trial: draft.parameters[at]?.trial ?? "" }));
    change((present) => ({
      saved,
      example: undefined,
      original: saved.program,
      // They may have been edited while the reply was on its way.
      ...(present.parameters === draft.parameters && { parameters }),
    }));
    onStepsChanged();
    onClose();
  }
  function onChanged(name: string, publishedVersion?: number | null): void {
    if (draft.saved?.name === name) {
      change(
        publishedVersion === undefined
          ? { saved: undefined, original: "" }
          : { saved: { ...draft.saved, publishedVersion } },
      );
    }
    onStepsChanged();
  }
  function onKept(example: StoredExample): void {
    change({ example, ...(!draft.saved && { original: draft.text }) });
    onClose();
  }
  switch (shown) {
    case "save":
      return <SaveDialog {...shared} onChange={change} onSaved={onSaved} />;
    case "programs":
      return <ProgramsDialog {...shared} current={draft.saved?.name} onOpen={onOpen} onChanged={onChanged} />;
    case "store":
      return <WholeStoreDialog {...shared} onStepsChanged={onStepsChanged} />;
    case "curl":
      return <CurlDialog {...shared} />;
    case "keep":
      return <KeepDialog {...shared} onKept={onKept} />;
    case "examples":
      return <ExamplesDialog {...shared} current={draft.example?.namespace} onOpen={onOpen} />;
  }
}

import { lazy, type ReactNode, useMemo, useState } from "react";
import { KeyForm } from "./ask/key-form.tsx";
import { Boundary } from "./boundary.tsx";
import { defineTexts } from "./language.ts";
import { SERVER_URL, useSession } from "./session.ts";

const Editor = lazy(() => import("./edit/editor.tsx"));

const useTexts = defineTexts(
  { editor: "Editor", failed: "The editor could not be loaded. Reload the page to try again." },
  { editor: "エディター", failed: "エディターを読み込めませんでした。ページを再読み込みしてください。" },
);

/** Loads the editor when it is first shown, and then keeps it, so that a draft outlives a look at the answer. */
export function EditPane({ hidden }: { hidden: boolean }): ReactNode {
  const { stepline, apiKey, isLockedOut, uploads, options, thread } = useSession();
  const { client } = stepline;
  const { shown, history, revise } = thread;
  const { question, result, state } = shown;
  const texts = useTexts();
  const [wasShown, setShown] = useState(false);
  const [program, setProgram] = useState("");
  const withHistory = useMemo(() => ({ ...options, history }), [options, history]);
  const latest = state === "idle" ? "" : result?.program || program;
  if (latest !== program) setProgram(latest);
  if (!hidden && !wasShown) setShown(true);
  if (!wasShown) return null;
  return (
    <section className="edit-pane" aria-label={texts.editor} hidden={hidden}>
      {isLockedOut && !hidden && <KeyForm />}
      <Boundary failed={<p className="notice bad">{texts.failed}</p>}>
        <Editor
          {...{ client, program, question, result }}
          url={SERVER_URL}
          needsKey={apiKey !== undefined}
          options={withHistory}
          tables={uploads.headers}
          run={revise}
        />
      </Boundary>
    </section>
  );
}

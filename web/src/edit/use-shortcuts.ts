import { type RefObject, useEffect, useEffectEvent, useState } from "react";

interface Actions {
  run(): void;
  history(direction: "undo" | "redo"): void;
}

/** Gives the text's shortcuts to the rest of the editor. Removing a step leaves the focus on the page itself. */
export function useShortcuts(editor: RefObject<HTMLElement | null>, actions: Actions): void {
  const [runs, setRuns] = useState(0);
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { target, key, shiftKey } = event;
    if (!(event.ctrlKey || event.metaKey) || event.isComposing || !(target instanceof Element)) return;
    const isHere = editor.current?.offsetParent && (target === document.body || editor.current.contains(target));
    if (!isHere || target.closest(".cm-editor") || editor.current?.querySelector("dialog")) return;
    const letter = target.matches("input, textarea") ? "" : key.toLowerCase();
    if (key === "Enter") setRuns((count) => count + 1);
    else if (letter === "z" || letter === "y") actions.history(shiftKey || letter === "y" ? "redo" : "undo");
    else return;
    event.preventDefault();
  });
  useEffect(() => {
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, []);

  // The same Enter hands a field's value to the program, so the run waits for the render that has it.
  const run = useEffectEvent(() => document.activeElement?.matches('[aria-invalid="true"]') || actions.run());
  useEffect(() => void (runs > 0 && run()), [runs]);
}

import { type ReactNode, useEffect, useState } from "react";
import { defineTexts } from "../language.ts";
import { useSession } from "../session.ts";

const useTexts = defineTexts(
  { drop: "Drop to add as a table", dropAny: "Drop to add the file" },
  { drop: "ドロップして表を追加", dropAny: "ドロップしてファイルを追加" },
);

/** Takes files that are dropped anywhere on the page. */
export function DropZone(): ReactNode {
  const { page, uploads } = useSession();
  const { add } = uploads;
  const texts = useTexts();
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragover" | "dragleave" | "drop", handle: (event: DragEvent) => void): void => {
      const ifFiles = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        handle(event);
      };
      window.addEventListener(type, ifFiles, { signal: listening.signal });
    };
    on("dragover", () => setOver(true));
    on("dragleave", ({ relatedTarget }) => setOver(relatedTarget !== null));
    on("drop", ({ dataTransfer }) => {
      setOver(false);
      add(dataTransfer?.files ?? []);
    });
    return () => listening.abort();
  }, [add]);
  return isOver && <div className="drop-zone">{page?.opens ? texts.dropAny : texts.drop}</div>;
}

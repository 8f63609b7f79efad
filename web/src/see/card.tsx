import { type ReactNode, useEffect, useRef } from "react";
import type { Json } from "stepline/client";
import { meaningOf } from "../../../src/runtime/results/meaning.ts";
import type { Writer } from "../../../src/runtime/results/writer.ts";
import { isWebAddress } from "../../../src/text/markdown.ts";
import { Icon, type IconName } from "../icon.tsx";
import { textOf } from "./cells.tsx";
import type { Properties } from "./scene.ts";
import { useView } from "./view.tsx";

/** A cell as the answer would word it, or nothing for a blank. */
export function said(writer: Writer, row: Properties, handle: string): string {
  return writer.cell(meaningOf(handle), row[handle] ?? null, row);
}

/** The time at the place, as written, and not in the reader's zone. */
export const clock = (time: Json | undefined): string => textOf(time).slice(11, 16);

export const facts = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(" · ");

export function CardLink(props: { url: Json | undefined; icon: IconName; children: ReactNode }): ReactNode {
  const url = textOf(props.url);
  return (
    isWebAddress(url) && (
      <a href={url} target="_blank" rel="noreferrer">
        <Icon name={props.icon} />
        {props.children}
      </a>
    )
  );
}

interface Props {
  readonly row: number;
  readonly mark: ReactNode;
  readonly tone?: "ride" | "plain";
  readonly title: ReactNode;
  readonly aside?: string;
  readonly children?: ReactNode;
}

/** A row that is tied to the map: choosing either one picks out the other. */
export function Card({ row, mark, tone, title, aside, children }: Props): ReactNode {
  const { selection } = useView();
  const item = useRef<HTMLLIElement>(null);
  const isSelected = selection.row === row;
  useEffect(() => {
    if (isSelected) item.current?.scrollIntoView({ block: "nearest" });
  }, [isSelected]);
  return (
    <li ref={item} className="entry-card">
      <span className="pin" data-tone={tone}>
        {mark}
      </span>
      <button type="button" aria-pressed={isSelected} onClick={() => selection.select(isSelected ? undefined : row)}>
        <span className="grow">{title}</span>
        {aside && <span className="aside">{aside}</span>}
      </button>
      {children}
    </li>
  );
}

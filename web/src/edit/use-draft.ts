import { useEffect, useState } from "react";
import type { Result, SavedProgram, StoredExample } from "stepline/client";
import type { EditorProps } from "../editor-props.ts";
import { withStorage } from "../storage.ts";
import { declared, type TriedParameter, tried } from "./saved/parameters.ts";

export interface Draft {
  readonly id: string;
  readonly text: string;
  readonly parameters: readonly TriedParameter[];
  /** What the draft was opened from or last stored as. */
  readonly saved?: SavedProgram;
  readonly example?: StoredExample;
  /** The question that the page's program answered. */
  readonly question?: string;
  /** The text at that time. */
  readonly original: string;
}

export interface Drafts {
  readonly draft: Draft;
  /** Changes this draft, even if another has taken its place by the time a reply comes. */
  change(part: Partial<Draft> | ((present: Draft) => Partial<Draft>)): void;
  open(source: SavedProgram | StoredExample): void;
  /** Notes that the editor itself runs the text, so that its coming back as the page's program replaces nothing. */
  markRun(isRunning: boolean): void;
  /** Unsaved work that other drafts took the place of, the latest first. */
  readonly replaced: readonly Draft[];
  restore(draft: Draft): void;
  forget(draft: Draft): void;
}

function draftOf(source: string | SavedProgram | StoredExample, question?: string): Draft {
  const text = (typeof source === "string" ? source : source.program).replace(/\r\n?/g, "\n");
  const plain = { id: Math.random().toString(36), text, original: text, parameters: [] };
  if (typeof source === "string") return { ...plain, question };
  const drafted =
    "version" in source ? { saved: source, parameters: source.parameters.map(tried) } : { example: source };
  return { ...plain, ...drafted };
}

export function isChanged({ text, original, parameters, saved }: Draft): boolean {
  const spelled = (list: readonly TriedParameter[]): string =>
    JSON.stringify(
      list.map(declared).map((each) =>
        Object.entries(each)
          .filter(([, own]) => own !== undefined)
          .sort(),
      ),
    );
  return text !== original || spelled(parameters) !== spelled(saved?.parameters.map(tried) ?? []);
}

/** The draft in hand, and then the unsaved ones behind it. */
type Work = readonly [Draft, ...Draft[]];

const inFront = (draft: Draft, others: readonly Draft[]): Work => [
  draft,
  ...others.filter((other) => other.id !== draft.id && isChanged(other)),
];

/** The page's program goes in front, unless the draft in hand has that very text. */
function following(work: Work, program: string, question: string): Work {
  return work[0].text === program ? work : inFront(draftOf(program, question), work);
}

/** Tells one API key's drafts from another's, in too few bits to give the key away. */
export function ownerOf(apiKey = ""): number {
  return [...apiKey].reduce((hash, character) => Math.imul(hash ^ character.charCodeAt(0), 16_777_619) >>> 0, 0);
}

const storageKey = (url: string, owner: number): string => `stepline.drafts ${url}${owner ? ` ${owner}` : ""}`;

/** The unsaved drafts from before a reload. What was written before any key was given passes to the first key. */
function resume(url: string, owner: number): Work {
  const kept = [...new Set([owner, 0])].flatMap(
    (each) =>
      withStorage("sessionStorage", (storage) =>
        (JSON.parse(storage.getItem(storageKey(url, each)) ?? "[]") as Draft[]).filter(
          (draft) => typeof draft.text === "string" && isChanged(draft),
        ),
      ) ?? [],
  );
  const [draft = draftOf(""), ...others] = kept.map((each) => ({ ...draftOf(""), ...each }));
  return [draft, ...others];
}

/** The work in hand, which follows the page's answers. The tab keeps what is unsaved, for the `owner` alone. */
export function useDraft({ program, question, result, url }: EditorProps, owner: number): Drafts {
  const [work, set] = useState(() => (program ? following(resume(url, owner), program, question) : resume(url, owner)));
  useEffect(() => {
    withStorage("sessionStorage", (storage) => {
      // If there is no room, an older draft must not pass for this one.
      for (const each of [owner, 0]) storage.removeItem(storageKey(url, each));
      storage.setItem(storageKey(url, owner), JSON.stringify(work.filter(isChanged)));
    });
  }, [url, owner, work]);

  // The same question asked again gives the same program, but another Result.
  const [seen, setSeen] = useState<{ program: string; result?: Result }>({ program, result });
  const [running, setRunning] = useState<string>();
  if (program !== seen.program || (result?.program && result !== seen.result)) {
    setSeen({ program, result });
    setRunning(undefined);
    if (program !== running) set((old) => following(old, program, question));
  }

  const [draft, ...replaced] = work;
  return {
    draft,
    replaced,
    open: (source) => set((old) => inFront(draftOf(source), old)),
    change: (part) =>
      set(([first, ...others]) => {
        const changed = (each: Draft): Draft =>
          each.id === draft.id ? { ...each, ...(typeof part === "function" ? part(each) : part) } : each;
        return inFront(changed(first), others.map(changed));
      }),
    markRun: (isRunning) => setRunning(isRunning ? draft.text : undefined),
    restore: (chosen) => set((old) => inFront(chosen, old)),
    forget: ({ id }) => set(([first, ...others]) => [first, ...others.filter((other) => other.id !== id)]),
  };
}

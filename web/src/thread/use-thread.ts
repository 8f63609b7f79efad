import { useEffect, useEffectEvent, useMemo, useState } from "react";
import type { Result, RunOptions, Turn } from "stepline/client";
import type { Stepline } from "stepline/react";
import { linesOf } from "../../../src/client/lines.ts";
import { MAX_TURNS } from "../../../src/runtime/history.ts";
import type { Shown } from "../see/view.tsx";
import { type Entry, historyFor, isUnanswered, newEntry, type Request } from "./entry.ts";
import { useEntries } from "./use-entries.ts";

export interface Thread {
  readonly entries: readonly Entry[];
  /** The entry whose cards and map are on the screen. */
  readonly current: Entry | undefined;
  readonly shown: Shown;
  /** The `history` of the current entry. */
  readonly history: readonly Turn[];
  readonly isLoaded: boolean;
  readonly isUnsaved: boolean;
  /** Adds a turn, which is sent when those before it have ended. */
  add(request: Request): void;
  /** Adds a turn that has its Result already, as a suggestion does. */
  show(question: string, result: Result): void;
  /** Runs a program in place of the current entry, which stays if the program fails. */
  revise(
    program: string,
    own?: Pick<RunOptions, "variables" | "language"> & { question?: string },
  ): Promise<Result | undefined>;
  open(entry: Entry): void;
  /** Stops an entry that runs, or takes back one that waits. */
  cancel(entry: Entry): void;
  clear(): void;
  /** Brings back what was last cleared, until another question is asked. */
  readonly undoClear: (() => void) | undefined;
}

interface Setup {
  readonly stepline: Stepline;
  readonly apiKey: string | undefined;
  readonly options: RunOptions;
  isReady(entry: Entry): boolean;
  onUnanswered(entry: Entry): void;
}

function shownOf(entry: Entry | undefined): Shown {
  const { question = "", result } = entry ?? {};
  return {
    state: !entry ? "idle" : result || entry.withheld ? "done" : entry.state === "ended" ? "stopped" : "running",
    question,
    result,
    text: result?.answer ?? "",
    lines: result ? linesOf(result) : [],
    geojson: result?.geojson ?? null,
    attributions: result?.attributions ?? [],
    download: undefined,
    error: undefined,
  };
}

function withEnded(entries: readonly Entry[], ended: Entry): readonly Entry[] {
  const { revises, ...own } = ended;
  if (!revises || isUnanswered(ended)) return entries.map((entry) => (entry.id === ended.id ? ended : entry));
  if (!entries.some(({ id }) => id === ended.id)) return entries;
  return entries.flatMap((entry) =>
    entry.id === ended.id ? [] : entry.id === revises ? { ...own, id: revises } : entry,
  );
}

export function useThread({ stepline, apiKey, options, isReady, onUnanswered }: Setup): Thread {
  const { entries, setEntries, isLoaded, isUnsaved, clear } = useEntries(stepline.url, apiKey);
  const [openId, setOpenId] = useState<string>();
  const [liveId, setLiveId] = useState<string>();
  const [cleared, setCleared] = useState<readonly Entry[]>();
  const running = entries.find(({ state }) => state === "running");
  const next = entries.find(({ state }) => state === "waiting");
  const current = entries.find(({ id }) => id === openId) ?? running ?? next ?? entries.at(-1);

  async function send(entry: Entry): Promise<Result | undefined> {
    const { id, question, program, language, variables, revises } = entry;
    const all = { ...options, language, variables, history: historyFor(entries, entry) };
    setEntries((present) => present.map((other) => (other.id === id ? { ...entry, state: "running" } : other)));
    setLiveId(id);
    setOpenId(undefined);
    const result = await (program === undefined
      ? stepline.ask(question, all)
      : stepline.run(program, { ...all, question }));
    const ended: Entry = { ...entry, state: "ended", result };
    setEntries((present) => withEnded(present, ended));
    if (!isUnanswered(ended)) setOpenId((opened) => revises ?? opened);
    else if (!revises) onUnanswered(entry);
    return result;
  }

  const due = isLoaded && !running && next && isReady(next) ? next : undefined;
  const sendDue = useEffectEvent(send);
  useEffect(() => void (due && sendDue(due)), [due]);

  const { reset } = stepline;
  const forget = useEffectEvent(() => {
    reset();
    setCleared(undefined);
  });
  // Nothing of one key's thread stays on the screen for the next.
  useEffect(() => () => forget(), [apiKey]);

  const stored = useMemo(() => shownOf(current), [current]);
  return {
    entries,
    current,
    shown: current && current.id === liveId && !current.result && stepline.state !== "idle" ? stepline : stored,
    history: useMemo(() => (current ? historyFor(entries, current) : []), [entries, current]),
    isLoaded,
    isUnsaved,
    add(request) {
      const entry = newEntry(request);
      const isSame = ({ question }: Entry): boolean => question === entry.question;
      setEntries((present) =>
        // The second click of a double click.
        present.some((other) => isSame(other) && other.state !== "ended")
          ? present
          : [...present.filter((other) => !isSame(other) || !isUnanswered(other)), entry].slice(-MAX_TURNS),
      );
      setOpenId(undefined);
      setCleared(undefined);
    },
    revise(program, { variables, language, question = current?.question ?? "" } = {}) {
      const target = entries.find(({ id }) => id === current?.revises) ?? current;
      const revises = target?.state === "ended" ? target.id : undefined;
      const entry: Entry = { ...newEntry({ question, program, variables, language }), state: "running", revises };
      setEntries((present) => [...present.filter((other) => !revises || other.revises !== revises), entry]);
      return send(entry);
    },
    show(question, result) {
      const entry: Entry = { ...newEntry({ question, program: result.program }), state: "ended", result };
      setEntries((present) => [...present, entry].slice(-MAX_TURNS));
      setOpenId(undefined);
      setCleared(undefined);
    },
    open: ({ id }) => setOpenId(id),
    cancel(entry) {
      if (entry.state === "running") return stepline.stop();
      setEntries((present) => present.filter(({ id }) => id !== entry.id));
      onUnanswered(entry);
    },
    clear() {
      setCleared(entries.map((entry) => ({ ...entry, state: "ended" })));
      reset();
      clear();
    },
    undoClear:
      cleared &&
      (() => {
        setEntries(cleared);
        setCleared(undefined);
      }),
  };
}

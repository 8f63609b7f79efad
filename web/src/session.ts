import { createContext, useCallback, useContext, useMemo, useState } from "react";
import type { Result, RunOptions } from "stepline/client";
import { type Stepline, useStepline } from "stepline/react";
import { type Locator, useLocation } from "./ask/use-location.ts";
import { type Uploads, useUploads } from "./ask/use-uploads.ts";
import type { Request } from "./thread/entry.ts";
import { type Thread, useThread } from "./thread/use-thread.ts";
import { type LoadedPage, usePage } from "./use-page.ts";

/** What every part of the page shares. */
export interface Session extends LoadedPage {
  readonly stepline: Stepline;
  readonly thread: Thread;
  readonly apiKey: string | undefined;
  /** The server wants a key, or no longer takes this one. */
  readonly isLockedOut: boolean;
  setApiKey(key: string): void;
  readonly locator: Locator;
  readonly uploads: Uploads;
  /** The location and files that go with every request. */
  readonly options: RunOptions;
  readonly draft: string;
  setDraft(text: string): void;
  /** Asks the question, or runs its program. The question goes back into the box unless it is answered. */
  submit(request: Request): void;
  /** Runs the current turn's program again for all its rows, unless it writes. */
  rerun(): Promise<Result | undefined>;
}

export const SERVER_URL = new URL(".", document.baseURI).href;

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error("useSession is for parts of the App.");
  return session;
}

export function useNewSession(): Session {
  const [credential, setCredential] = useState<{ apiKey?: string }>({});
  const [refused, setRefused] = useState<object>();
  // A key may be withdrawn while the page is open, and any request may be the first to find that out.
  const watchingFetch = useCallback(
    async (url: string, init: RequestInit): Promise<Response> => {
      const response = await fetch(url, init);
      if (response.status === 401) setRefused(credential);
      return response;
    },
    [credential],
  );
  const { apiKey } = credential;
  const isLockedOut = refused === credential;
  const stepline = useStepline({ url: SERVER_URL, apiKey, fetch: watchingFetch });
  const { client } = stepline;
  const loaded = usePage(stepline);
  const [draft, setDraft] = useState("");
  const locator = useLocation();
  const uploads = useUploads(client, loaded.page?.opens);
  const { files, readings } = uploads;
  const options = useMemo(() => ({ location: locator.location, files, readings }), [locator.location, files, readings]);

  const thread = useThread({
    stepline,
    apiKey,
    options,
    isReady({ needsLocation }) {
      const isLocating = needsLocation
        ? locator.status !== "on" && locator.status !== "off"
        : locator.status === "finding";
      return loaded.page !== undefined && !isLockedOut && !uploads.isReading && !isLocating;
    },
    onUnanswered: ({ question }) => setDraft((typed) => typed || question),
  });

  return {
    ...loaded,
    stepline,
    thread,
    apiKey,
    isLockedOut,
    setApiKey(key) {
      if (stepline.error?.status === 401) stepline.reset();
      setCredential({ apiKey: key });
    },
    locator,
    uploads,
    options,
    draft,
    setDraft,
    submit(request) {
      setDraft((typed) => (typed.trim() === request.question ? "" : typed));
      thread.add(request);
    },
    async rerun() {
      const { current: { result, variables } = {}, history } = thread;
      const writers = (await client.steps()).filter(({ writes }) => writes);
      if (!result || result.steps.some((step) => writers.some(({ name }) => name === step.name))) return undefined;
      const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
      return client.run(result.program, { ...options, variables, history, timezone, allRows: true });
    },
  };
}

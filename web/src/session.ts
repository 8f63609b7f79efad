import { createContext, useContext, useEffect, useMemo, useState } from "react";
import { RequestError, type RunOptions } from "stepline/client";
import { type Stepline, useStepline } from "stepline/react";
import type { Page, Suggestion } from "../../src/server/page.ts";
import { type Locator, useLocation } from "./ask/use-location.ts";
import { type Uploads, useUploads } from "./ask/use-uploads.ts";

/** What every part of the page shares. */
export interface Session {
  readonly stepline: Stepline;
  /** Absent until the server has sent it. */
  readonly page: Page | undefined;
  /** Why it has not. */
  readonly pageError: RequestError | undefined;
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
  submit(request: Suggestion): Promise<void>;
  readonly revise: Stepline["revise"];
  retry(): void;
}

export const SERVER_URL = new URL(".", document.baseURI).href;

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error("useSession is for parts of the App.");
  return session;
}

export function useNewSession(): Session {
  const [apiKey, setApiKey] = useState<string>();
  const stepline = useStepline({ url: SERVER_URL, apiKey });
  const { client } = stepline;
  const [{ page, pageError }, setLoaded] = useState<{ page?: Page; pageError?: RequestError }>({});
  const [draft, setDraft] = useState("");
  const [last, setLast] = useState<Suggestion | Parameters<Stepline["revise"]>>();
  const locator = useLocation();
  const uploads = useUploads(client);
  const options = useMemo(
    () => ({ location: locator.location, files: uploads.files }),
    [locator.location, uploads.files],
  );

  // A key may be withdrawn while the page is open, so a run that is refused has the key tried again.
  const refusal = stepline.error?.status === 401 ? stepline.error : undefined;
  useEffect(() => {
    const abort = new AbortController();
    client.request<Page>("GET", "/v1/page", undefined, abort.signal).then(
      (page) => setLoaded({ page }),
      (error: unknown) => error instanceof RequestError && setLoaded({ page: {}, pageError: error }),
    );
    return () => abort.abort();
  }, [client, refusal]);

  const { state, question, result } = stepline;
  useEffect(() => {
    if (state === "error" || state === "stopped" || result?.status === "failed") setDraft((typed) => typed || question);
  }, [state, question, result]);

  async function submit(request: Suggestion): Promise<void> {
    const { question, program, language } = request;
    setLast(request);
    setDraft((typed) => (typed.trim() === question ? "" : typed));
    if (program === undefined) await stepline.ask(question, options);
    else await stepline.run(program, { ...options, question, language });
  }

  const revise: Stepline["revise"] = (program, own) => {
    setLast([program, own]);
    return stepline.revise(program, { ...options, ...own });
  };

  const retry = (): void => void (Array.isArray(last) ? revise(...last) : last && submit(last));
  return {
    stepline,
    page,
    pageError,
    apiKey,
    isLockedOut: pageError?.status === 401,
    setApiKey,
    locator,
    uploads,
    options,
    draft,
    setDraft,
    submit,
    revise,
    retry,
  };
}

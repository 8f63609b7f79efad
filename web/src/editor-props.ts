import type { Client, Result, RunOptions } from "stepline/client";

/** What the page gives the editor. It fills a box of fixed height on a desktop, and grows with its content on a phone. */
export interface EditorProps {
  readonly client: Client;
  /** Where the server is mounted, ending in a slash. */
  readonly url: string;
  readonly needsKey: boolean;
  /** The program last answered or run, or `""`. */
  readonly program: string;
  readonly question: string;
  /** Absent during a run. */
  readonly result: Result | undefined;
  /** The location, files and history that `run` sends. Give them to `client.check` too. */
  readonly options: RunOptions;
  /** The headers of the uploaded tables, by variable. */
  readonly tables: Readonly<Record<string, readonly string[]>>;
  /** Runs a program in place of the current answer, and shows it. Gives nothing after a stop or a lost connection. */
  run(
    program: string,
    options?: Pick<RunOptions, "variables" | "language"> & { question?: string },
  ): Promise<Result | undefined>;
}

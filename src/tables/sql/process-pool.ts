import { type ChildProcess, fork } from "node:child_process";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { StepError } from "../../runtime/errors.ts";
import { type Answer, type Bounds, exchange } from "./exchange.ts";
import { giveWay, watchJob } from "./give-way.ts";
import { type Party, Turns } from "./turns.ts";

/** How long a spare process is kept without work. */
const IDLE_MS = 30_000;
const START_MS = 120_000;

interface PoolOptions {
  readonly entry: URL;
  readonly most: number;
  /** How many stay when there is no work. */
  readonly kept: number;
  readonly heapMb?: number;
}

/** Processes that do one job at a time. One that overruns is killed, and the others go on. */
export class ProcessPool {
  readonly #options: PoolOptions;
  readonly #turns: Turns;
  readonly #all = new Set<ChildProcess>();
  readonly #idle = new Map<ChildProcess, NodeJS.Timeout>();
  readonly #starting = new Set<ChildProcess>();
  /** Each is given a process, or nothing if one could not start. With it stands its account. */
  readonly #waiting = new Map<(child?: ChildProcess) => void, string | undefined>();
  /** One whose priority was lowered works only for the account whose job was the cause. */
  readonly #lowered = new WeakMap<ChildProcess, string | undefined>();
  #closed = false;

  constructor(options: PoolOptions) {
    this.#options = options;
    this.#turns = new Turns(options.most);
  }

  /** Starts a process ahead of the first job. */
  warm(): void {
    if (this.#all.size === 0 && !this.#closed) this.#start();
  }

  /** `isSpent` tells from a reply that its process must not be used again. */
  run<Reply>(
    job: object,
    party: Party,
    bounds: Bounds,
    { file, isSpent }: { file?: Uint8Array; isSpent?: (reply: Reply) => boolean },
  ): Promise<Answer<Reply>> {
    return this.#turns.take(party, bounds.signal, async () => {
      bounds.signal?.throwIfAborted();
      if (this.#closed) throw new StepError("The engine has been closed.");
      const child = await this.#take(party, bounds.signal);
      const endWatch = watchJob(party.account, () => {
        if (this.#lowered.has(child) || child.pid === undefined) return;
        this.#lowered.set(child, party.account);
        void giveWay(child.pid);
      });
      let answer: Answer<Reply> | undefined;
      try {
        answer = await exchange<Reply>(child, job, bounds, file);
        return answer;
      } finally {
        endWatch();
        if (answer && child.connected && !isSpent?.(answer.reply)) this.#rest(child);
        else child.kill("SIGKILL");
      }
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    const ends = [...this.#all].map((child) => {
      child.ref();
      child.kill("SIGKILL");
      return new Promise((resolve) => child.once("exit", resolve));
    });
    await Promise.all(ends);
  }

  #start(): void {
    // The host's own flags, such as --eval or --inspect, are not the child's.
    const [entry, { heapMb }] = [fileURLToPath(this.#options.entry), this.#options];
    const child = fork(entry, {
      execArgv: [
        ...(entry.endsWith(".ts") ? ["--import", "tsx"] : []),
        ...(heapMb ? [`--max-old-space-size=${heapMb}`] : []),
      ],
      cwd: dirname(entry),
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      serialization: "advanced",
    });
    const forget = (): void => {
      this.#all.delete(this.#wake(child));
      if (this.#starting.delete(child) && this.#waiting.size > this.#starting.size) [...this.#waiting.keys()][0]?.();
    };
    this.#all.add(child.on("exit", forget).on("error", forget));
    this.#starting.add(child);
    // Its first message says that it is ready.
    child.once("message", () => {
      if (!this.#closed && this.#starting.delete(child)) this.#rest(child);
    });
    child.unref();
    child.channel?.unref();
  }

  /** The process that rested last, so that the others can expire; or else whichever is free first, new or not. */
  #take({ account }: Party, signal: AbortSignal | undefined): Promise<ChildProcess> {
    return new Promise((resolve, reject) => {
      const settle = (child?: ChildProcess): void => {
        this.#waiting.delete(settle);
        clearTimeout(timer);
        signal?.removeEventListener("abort", giveUp);
        child?.channel?.ref();
        if (child) resolve(child);
        else reject(signal?.reason ?? new StepError("A process could not be started.", { code: "step_crashed" }));
      };
      const giveUp = (): void => settle();
      const timer = setTimeout(giveUp, START_MS);
      const idle = [...this.#idle.keys()];
      const usable = idle.filter((child) => this.#serves(child, account));
      const rested = usable.findLast((child) => this.#lowered.has(child)) ?? usable.at(-1);
      if (rested) return settle(this.#wake(rested));
      signal?.addEventListener("abort", giveUp);
      this.#waiting.set(settle, account);
      if (this.#starting.size >= this.#waiting.size) return;
      if (idle[0] && this.#all.size >= this.#options.most) this.#wake(idle[0]).kill("SIGKILL");
      this.#start();
    });
  }

  #serves(child: ChildProcess, account: string | undefined): boolean {
    return !this.#lowered.has(child) || this.#lowered.get(child) === account;
  }

  #wake(child: ChildProcess): ChildProcess {
    clearTimeout(this.#idle.get(child));
    this.#idle.delete(child);
    return child;
  }

  /** A resting process does not keep its host alive. */
  #rest(child: ChildProcess): void {
    const [next] = [...this.#waiting].find(([, account]) => this.#serves(child, account)) ?? [];
    if (next) {
      next(child);
      return;
    }
    child.channel?.unref();
    const expire = (): void => {
      const spare = [...this.#idle.keys()].filter((each) => !this.#lowered.has(each)).length > this.#options.kept;
      if (spare || this.#lowered.has(child)) this.#wake(child).kill("SIGKILL");
    };
    this.#idle.set(child, setTimeout(expire, IDLE_MS).unref());
  }
}

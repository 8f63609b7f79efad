import { type ChildProcess, fork } from "node:child_process";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { StepError } from "../../runtime/errors.ts";
import { type Answer, type Bounds, exchange } from "./exchange.ts";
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
  /** Each is given a process, or nothing if one could not start. */
  readonly #waiting = new Set<(child?: ChildProcess) => void>();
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
      const child = await this.#take(bounds.signal);
      let answer: Answer<Reply> | undefined;
      try {
        answer = await exchange<Reply>(child, job, bounds, file);
        return answer;
      } finally {
        if (answer && !isSpent?.(answer.reply)) this.#rest(child);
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
      clearTimeout(this.#idle.get(child));
      this.#idle.delete(child);
      this.#all.delete(child);
      if (this.#starting.delete(child) && this.#waiting.size > this.#starting.size) [...this.#waiting][0]?.();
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
  #take(signal: AbortSignal | undefined): Promise<ChildProcess> {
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
      const rested = [...this.#idle.keys()].at(-1);
      if (rested) {
        clearTimeout(this.#idle.get(rested));
        this.#idle.delete(rested);
        return settle(rested);
      }
      signal?.addEventListener("abort", giveUp);
      this.#waiting.add(settle);
      if (this.#starting.size < this.#waiting.size) this.#start();
    });
  }

  /** A resting process does not keep its host alive. */
  #rest(child: ChildProcess): void {
    const [next] = this.#waiting;
    if (next) {
      next(child);
      return;
    }
    child.channel?.unref();
    const expire = (): void => {
      if (this.#idle.size > this.#options.kept && this.#idle.delete(child)) child.kill("SIGKILL");
    };
    this.#idle.set(child, setTimeout(expire, IDLE_MS).unref());
  }
}

import { type ChildProcess, fork } from "node:child_process";
import { availableParallelism } from "node:os";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { StepError } from "../../runtime/errors.ts";
import { type Answer, type Bounds, exchange } from "./exchange.ts";
import { giveWay, watchJob } from "./give-way.ts";
import { type Party, Turns } from "./turns.ts";

/** How long a spare process is kept without work. */
const IDLE_MS = 30_000;
/** How long an account keeps a claim on its last process, and a lowered process lasts without a long job. */
const RECENT_MS = 2_000;
const START_MS = 120_000;
/** A start takes a whole core, and the host needs one. */
const MOST_STARTING = Math.max(1, availableParallelism() - 1);

interface PoolOptions {
  readonly entry: URL;
  readonly most: number;
  /** How many stay when there is no work. */
  readonly kept: number;
  readonly heapMb?: number;
}

/** A process's latest job. */
interface Use {
  readonly account: string | undefined;
  readonly at: number;
  /** When a job of its last had to give way. Its priority stays low, so it works for no other account. */
  loweredAt?: number;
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
  readonly #uses = new WeakMap<ChildProcess, Use>();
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
      const use = this.#uses.get(child) as Use;
      let isLong = false;
      const endWatch = watchJob(party.account, () => {
        [isLong, use.loweredAt] = [true, performance.now()];
        if (child.pid !== undefined) void giveWay(child.pid);
      });
      let answer: Answer<Reply> | undefined;
      try {
        answer = await exchange<Reply>(child, job, bounds, file);
        return answer;
      } finally {
        endWatch();
        if (isLong) use.loweredAt = performance.now();
        const isStale = performance.now() - (use.loweredAt ?? Infinity) > RECENT_MS;
        if (answer && child.connected && !isStale && !isSpent?.(answer.reply)) this.#rest(child);
        else this.#end(child);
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
      if (this.#starting.delete(child)) [...this.#waiting.keys()][0]?.();
      this.#supply();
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

  /** Whichever process is free first, new or not. */
  #take({ account }: Party, signal: AbortSignal | undefined): Promise<ChildProcess> {
    return new Promise((resolve, reject) => {
      const settle = (child?: ChildProcess): void => {
        this.#waiting.delete(settle);
        clearTimeout(timer);
        signal?.removeEventListener("abort", giveUp);
        child?.channel?.ref();
        if (child) this.#uses.set(child, { ...this.#uses.get(child), account, at: performance.now() });
        if (child) resolve(child);
        else reject(signal?.reason ?? new StepError("A process could not be started.", { code: "step_crashed" }));
      };
      const giveUp = (): void => settle();
      const timer = setTimeout(giveUp, START_MS);
      signal?.addEventListener("abort", giveUp);
      this.#waiting.set(settle, account);
      this.#supply();
    });
  }

  /** Gives resting processes to the jobs that wait, first to accounts that have none, and starts more for the rest. */
  #supply(): void {
    if (this.#closed) {
      for (const settle of this.#waiting.keys()) settle();
      return;
    }
    const held = (account: string | undefined): number => this.#of(account).length;
    for (const [settle, account] of [...this.#waiting].sort(([, a], [, b]) => held(a) - held(b))) {
      const child = this.#restingFor(account);
      if (child) settle(this.#wake(child));
    }
    while (this.#starting.size < Math.min(this.#waiting.size, MOST_STARTING)) {
      const [unusable] = this.#idle.keys();
      if (unusable && this.#all.size >= this.#options.most) this.#end(unusable);
      this.#start();
    }
  }

  /** The account's own, or else the one that rested last, so that the others can expire. */
  #restingFor(account: string | undefined): ChildProcess | undefined {
    const own = this.#of(account);
    const isLowered = (child: ChildProcess): boolean => this.#isLowered(child);
    // While there is room to start another, an account that is at work keeps its last process.
    const isSpare = (child: ChildProcess): boolean => {
      const use = this.#uses.get(child);
      if (!use || performance.now() - use.at > RECENT_MS) return true;
      const isFull = this.#all.size - this.#starting.size >= this.#options.most;
      return isFull || this.#of(use.account).filter((each) => !isLowered(each)).length > 1;
    };
    const resting = [...this.#idle.keys()];
    const mine = resting.filter((child) => own.includes(child));
    return mine.findLast(isLowered) ?? mine.at(-1) ?? resting.findLast((child) => !isLowered(child) && isSpare(child));
  }

  #isLowered(child: ChildProcess): boolean {
    return this.#uses.get(child)?.loweredAt !== undefined;
  }

  #of(account: string | undefined): ChildProcess[] {
    return [...this.#all].filter((child) => this.#uses.has(child) && this.#uses.get(child)?.account === account);
  }

  #wake(child: ChildProcess): ChildProcess {
    clearTimeout(this.#idle.get(child));
    this.#idle.delete(child);
    return child;
  }

  #end(child: ChildProcess): void {
    this.#uses.delete(child);
    this.#wake(child).kill("SIGKILL");
  }

  /** A resting process does not keep its host alive. */
  #rest(child: ChildProcess): void {
    child.channel?.unref();
    const expire = (): void => {
      const normal = [...this.#idle.keys()].filter((each) => !this.#isLowered(each));
      if (normal.length > this.#options.kept || this.#isLowered(child)) this.#end(child);
    };
    this.#idle.set(child, setTimeout(expire, IDLE_MS).unref());
    this.#supply();
  }
}

// Holds a set's conversations with either side, over the same engines.
import { converse } from "../../../src/evaluation/conversation.ts";
import { type Case, parseCases } from "../../../src/evaluation/index.ts";
import type { Entry } from "../../../src/evaluation/journal.ts";
import { type AskOptions, createEngine, type Engine, type Providers, StepError } from "../../../src/index.ts";
import { messageOf } from "../../../src/runtime/errors.ts";
import { type BenchModel, LIMITS, PRESENT, SETTINGS } from "../../bench-model.ts";
import { type CallLog, logged } from "./call-log.ts";
import { converseInLoop } from "./loop.ts";
import { WORLDS, type World } from "./worlds.ts";

export type Side = "stepline" | "loop";
export type WorldCase = Case & { readonly world: string };

export interface Sides {
  /** The entry, or why there is none. */
  hold(side: Side, each: WorldCase, log: CallLog): Promise<Entry | string>;
  close(): Promise<void>;
}

/** A line of the set is a conversation as `stepline eval` takes it, with a `world` from worlds.ts. */
export function parseSet(text: string): WorldCase[] {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  return parseCases(text).map((each, index) => {
    const world = String(JSON.parse(lines[index] ?? "").world);
    if (!WORLDS[world]) throw new Error(`${each.id} names the unknown world ${world}.`);
    return { ...each, world };
  });
}

/** Neither side may read the web, so that a rerun sees the same data. */
const pages: Providers["pages"] = {
  read: () => Promise.reject(new StepError("This app cannot read web pages.", { code: "missing_setting" })),
};

export async function openSides(cases: readonly WorldCase[], dataFolder: string, model: BenchModel): Promise<Sides> {
  const opened = new Map<string, { engine: Engine; world: World; data: string }>();
  for (const name of new Set(cases.map(({ world }) => world))) {
    const world = WORLDS[name] as World;
    const common = { model: logged(model), providers: { pages }, limits: LIMITS, env: SETTINGS };
    const engine = await createEngine({ ...common, ...(await world.options(dataFolder)) });
    opened.set(name, { engine, world, data: await world.describe(engine) });
  }
  return {
    async hold(side, each, log) {
      const parts = opened.get(each.world);
      if (!parts || each.gold.kind !== "conversation") return "It is no conversation.";
      const { engine, world, data } = parts;
      const asked = { ...each, options: { ...PRESENT, instructions: world.about, ...each.options } };
      if (side === "stepline")
        return converse(asked, each.gold, (question, options) =>
          log.turn(() => model.inTurn(() => engine.ask(question, log.watch(options)))),
        );
      const run = (program: string, options: AskOptions) => model.inTurn(() => engine.run(program, log.watch(options)));
      return converseInLoop(asked, each.gold, { engine, data, run, log }).catch(messageOf);
    },
    async close() {
      for (const { engine } of opened.values()) await engine.close();
    },
  };
}

import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import type { EngineOptions } from "../config.ts";
import type { Engine } from "../engine/index.ts";
import type { AskOptions, TableInput } from "../options.ts";
import type { Example } from "../runtime/steps/step.ts";
import { digest } from "./tape.ts";

/** What a user brought to one call of the engine. Nothing in it is of Stepline's wording, or follows the clock. */
export type QuestionKey = Readonly<Record<string, unknown>>;

/** A file counts by its content, since its path differs between machines. */
async function tableDigest(input: TableInput): Promise<string> {
  const { path, name: _name, bytes, ...rest } = { path: undefined, name: undefined, bytes: undefined, ...input };
  const hash = createHash("sha256").update(
    JSON.stringify(
      Object.entries(rest)
        .filter(([, value]) => value !== undefined)
        .sort(),
    ),
  );
  if (bytes) hash.update(bytes);
  if (path) for await (const chunk of createReadStream(path)) hash.update(chunk);
  return digest(hash.digest());
}

async function tableDigests(tables: Readonly<Record<string, TableInput>> = {}): Promise<string[]> {
  const named = Object.entries(tables).map(async ([name, input]) => `${name} ${await tableDigest(input)}`);
  return (await Promise.all(named)).sort();
}

const exampleLine = ({ question, program }: Example): string => `${question}: ${program}`;

/** The part of a key that an engine's options and its store give. */
export async function engineKey(engine: Engine, options: EngineOptions, namespace?: string): Promise<QuestionKey> {
  const { steps = [], examples = [], tables, places = [], sources = {} } = options;
  const stored = await Promise.all(
    [...new Set([undefined, namespace])].map((each) => engine.examples.list({ namespace: each })),
  );
  return {
    steps: steps.map(({ name, input, summary }) => `${name}(${Object.keys(input.shape).join(", ")}) ${summary}`).sort(),
    examples: [...steps.flatMap((step) => step.examples ?? []), ...examples, ...stored.flat()].map(exampleLine).sort(),
    sharedTables: await tableDigests(tables),
    places: await Promise.all(places.map(tableDigest)),
    sources: Object.keys(sources).sort(),
  };
}

/** The part that one call's options give. Earlier turns count by their questions, as their values came from the engine. */
export async function optionsKey(options: AskOptions): Promise<QuestionKey> {
  const { instructions, answerForm, strategy = "auto", namespace, language, location, variables } = options;
  return {
    earlier: options.history?.map(({ question }) => question),
    instructions,
    answerForm,
    strategy,
    namespace,
    language,
    location,
    variables: variables && digest(JSON.stringify(variables)),
    tables: await tableDigests(options.tables),
  };
}

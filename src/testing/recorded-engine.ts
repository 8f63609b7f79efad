import { AsyncLocalStorage } from "node:async_hooks";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { z } from "zod";
import { type Configuration, configure, type EngineOptions } from "../config.ts";
import { assembleEngine, type Engine } from "../engine/index.ts";
import { createLocate } from "../interpreters/geo/locate.ts";
import type { AskOptions } from "../options.ts";
import type { Geocoder } from "../providers/geocoding/geocoder.ts";
import { messageOf, OptionsError } from "../runtime/errors.ts";
import type { Model } from "../runtime/model/model.ts";
import { firstFormatCalls } from "./first-format.ts";
import { type ModelTape, questionSchema, ReplayingModelTape, recordingModelTape, type Session } from "./model-tape.ts";
import { engineKey, optionsKey, type QuestionKey } from "./question-key.ts";
import { RecordingTape, ReplayingTape, StaleRecordingError, type Tape, takeSchema } from "./tape.ts";
import { outlineOf, outlineSchema, PROVIDER_NAMES, tapedFetch, tapedProvider } from "./taped-parts.ts";

export interface RecordedEngineOptions extends EngineOptions {
  /** Makes real calls, and writes them to the file on `close`. By default the file answers, and no call is made. */
  readonly record?: boolean;
}

const recordingSchema = z.object({
  steplineRecording: z.literal([1, 2]),
  now: z.string(),
  timezone: z.string(),
  model: z
    .object({
      name: z.string(),
      acceptsImages: z.boolean().optional(),
      continuesReplies: z.boolean().optional(),
      contextTokens: z.number().optional(),
    })
    .optional(),
  providers: z.record(z.string(), outlineSchema),
  /** The model's calls. Format 1 has them among `calls`. */
  questions: z.array(questionSchema).default([]),
  calls: z.array(takeSchema),
});
type Recording = z.infer<typeof recordingSchema>;

/**
 * An engine whose model, provider and `context.fetch` calls are recorded in a file, or replayed from it.
 *
 * @example
 * const engine = await createRecordedEngine("test/oslo.json", { record: process.env.RECORD === "1" });
 * const result = await engine.ask("Where is Oslo?");
 * await engine.close();
 */
export async function createRecordedEngine(file: string, options: RecordedEngineOptions = {}): Promise<Engine> {
  const { record = false, ...engineOptions } = options;
  return record ? recorder(file, engineOptions) : replayer(file, engineOptions);
}

async function recorder(file: string, options: EngineOptions): Promise<Engine> {
  const parts = await configure(options, { embedded: false });
  if (parts.settings.STEPLINE_EMBEDDING_MODEL) {
    await parts.close();
    throw new OptionsError("Embeddings are not recorded. Unset STEPLINE_EMBEDDING_MODEL while recording.");
  }
  const { model, providers, secrets } = parts.services;
  const tape = new RecordingTape(secrets);
  const setUp = PROVIDER_NAMES.filter((role) => providers[role]);
  const recording: Recording = {
    steplineRecording: 2,
    now: new Date().toISOString(),
    timezone: Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC",
    model: model && {
      name: model.name,
      acceptsImages: model.acceptsImages,
      // These decide whether its replies are lines or whole programs.
      ...(model.continuesReplies && { continuesReplies: true, contextTokens: model.contextTokens }),
    },
    providers: Object.fromEntries(setUp.map((role) => [role, outlineOf(Object(providers[role]))])),
    questions: [],
    calls: tape.takes,
  };
  const engine = await tapedEngine(parts, options, recording, tape, recordingModelTape(recording.questions, secrets));
  return {
    ...engine,
    async close() {
      await engine.close();
      await save(file, {
        ...recording,
        questions: recording.questions.filter(({ calls, program }) => calls.length > 0 || program),
      });
    },
  };
}

async function save(file: string, recording: Recording): Promise<void> {
  const credits = recording.calls.flatMap(({ attributions = [] }) => attributions);
  const strict = credits.find(({ restrictions }) => restrictions?.includes("no_storage"));
  if (strict)
    throw new OptionsError(`The terms of ${strict.provider} forbid storing its data, so ${file} was not written.`);
  const partial = `${file}.${process.pid}.partial`;
  await mkdir(dirname(file), { recursive: true });
  await writeFile(partial, `${JSON.stringify(recording, null, 2)}\n`);
  await rename(partial, file);
}

async function load(file: string): Promise<Recording> {
  try {
    const { data } = recordingSchema.safeParse(JSON.parse(await readFile(file, "utf8")));
    if (data) return data;
    throw new Error("it is not a recording in this version's format");
  } catch (error) {
    throw new OptionsError(`Cannot replay ${file}: ${messageOf(error)}. Record it with \`record: true\`.`);
  }
}

async function replayer(file: string, options: EngineOptions): Promise<Engine> {
  const recording = await load(file);
  const parts = await configure(
    { ...options, env: { ...options.env, STEPLINE_EMBEDDING_MODEL: undefined } },
    { embedded: false },
  );
  const { steplineRecording: format, calls, questions } = recording;
  const tape = new ReplayingTape(
    calls.filter(({ to }) => to !== "model"),
    parts.services.secrets,
  );
  const modelCalls =
    format === 1 ? firstFormatCalls(calls) : { questions, loose: [], keyOf: (key: QuestionKey) => key };
  const modelTape = new ReplayingModelTape(modelCalls, new Set(options.steps?.map(({ name }) => name)), tape);
  const engine = await tapedEngine(parts, options, recording, tape, modelTape);
  const stale = (why: string): Error =>
    new StaleRecordingError(`${file} is stale. ${why}\nRecord it again with \`record: true\`.`);
  // A run turns every error into a Result, which a test that expects a failure would accept.
  const fresh = <Reply>(result: Reply): Reply => {
    if (tape.mismatch) throw stale(tape.mismatch);
    return result;
  };
  return {
    ...engine,
    ask: (question, asked) => engine.ask(question, asked).then(fresh),
    run: (program, asked) => engine.run(program, asked).then(fresh),
    suggest: (asked) => engine.suggest(asked).then(fresh),
    programs: { ...engine.programs, run: (name, asked) => engine.programs.run(name, asked).then(fresh) },
    async close() {
      await engine.close();
      if (tape.mismatch) throw stale(tape.mismatch);
      // The release that wrote format 1 made calls that this one has no need of.
      if (format === 1) return;
      const unused = [...modelTape.unasked.flatMap((question) => question.calls), ...tape.unused];
      if (unused[0]) throw stale(`${unused.length} of its calls were not made, the first of them to ${unused[0].to}.`);
    },
  };
}

async function tapedEngine(
  parts: Configuration,
  engineOptions: EngineOptions,
  recording: Recording,
  tape: Tape,
  modelTape: ModelTape,
): Promise<Engine> {
  const { services } = parts;
  // Questions may overlap, and each has its own order of model calls.
  const current = new AsyncLocalStorage<Session>();
  const model: Model | undefined = recording.model && {
    ...recording.model,
    get contextTokens() {
      return recording.model?.contextTokens ?? services.model?.contextTokens;
    },
    get continuesReplies() {
      return recording.model?.continuesReplies && !current.getStore()?.wroteWhole;
    },
    generate: (request) =>
      (current.getStore() ?? modelTape.begin({})).generate(
        request,
        () => services.model?.generate(request) ?? Promise.reject(new TypeError("There is no live model.")),
      ),
  };
  const taped = PROVIDER_NAMES.map((role) => {
    const outline = recording.providers[role];
    const live = Object(services.providers[role]);
    return [role, outline && tapedProvider(role, outline, live, tape, recording.steplineRecording)];
  });
  const providers = { ...services.providers, ...Object.fromEntries(taped) };
  const engine = assembleEngine({
    ...parts,
    published: await parts.published.withServices({
      providers,
      locate: createLocate(providers.geocoding as Geocoder),
      model,
      fetch: tapedFetch(tape),
    }),
  });
  /** Most checks for suggestions call no model, and must not use up the replies of a later one at the same place. */
  function beginWhenCalled(key: QuestionKey): Session {
    let session: Session | undefined;
    return {
      generate(request, live) {
        session ??= modelTape.begin(key);
        return session.generate(request, live);
      },
    };
  }
  async function taping<Options extends AskOptions, Reply>(
    what: QuestionKey,
    options: Options,
    call: (options: Options) => Promise<Reply>,
    begin: ModelTape["begin"] = (key) => modelTape.begin(key),
  ): Promise<Reply> {
    // Options that give no key, such as a missing file, are for the engine to refuse in its own words.
    const keys = await Promise.allSettled([optionsKey(options), engineKey(engine, engineOptions, options.namespace)]);
    const key = Object.assign({ ...what }, ...keys.map((each) => each.status === "fulfilled" && each.value));
    const { now = recording.now, timezone = recording.timezone } = options;
    return current.run(begin(key), () => call({ ...options, now, timezone }));
  }
  return {
    ...engine,
    // Which lines start early depends on how fast the model writes, and a replay is instant.
    ask: (question, options = {}) =>
      taping({ question: String(question).trim() }, { ...options, eager: false }, async (all) => {
        const result = await engine.ask(question, all);
        if (model?.continuesReplies) current.getStore()?.end?.(result.program);
        return result;
      }),
    run: (program, options = {}) => taping({ program }, options, (all) => engine.run(program, all)),
    // `state` is sealed differently each time, so it is no part of the key.
    suggest: (options = {}) => taping({ suggest: options.stops ?? [] }, options, engine.suggest, beginWhenCalled),
    programs: {
      ...engine.programs,
      run: (name, options = {}) =>
        taping({ saved: name, arguments: options.arguments }, options, (all) => engine.programs.run(name, all)),
    },
  };
}

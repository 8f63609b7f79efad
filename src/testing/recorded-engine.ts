import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { z } from "zod";
import { type Configuration, configure, type EngineOptions } from "../config.ts";
import { assembleEngine, type Engine } from "../engine/index.ts";
import { createLocate } from "../interpreters/geo/locate.ts";
import type { RunOptions } from "../options.ts";
import type { Geocoder } from "../providers/geocoding/geocoder.ts";
import { messageOf, OptionsError } from "../runtime/errors.ts";
import type { Result } from "../runtime/results/result.ts";
import { RecordingTape, ReplayingTape, StaleRecordingError, type Tape, takeSchema } from "./tape.ts";
import { outlineOf, outlineSchema, PROVIDER_NAMES, tapedFetch, tapedModel, tapedProvider } from "./taped-parts.ts";

export interface RecordedEngineOptions extends EngineOptions {
  /** Makes real calls, and writes them to the file on `close`. By default the file answers, and no call is made. */
  readonly record?: boolean;
}

const recordingSchema = z.object({
  steplineRecording: z.literal(1),
  now: z.string(),
  timezone: z.string(),
  model: z.object({ name: z.string(), acceptsImages: z.boolean().optional() }).optional(),
  providers: z.record(z.string(), outlineSchema),
  calls: z.array(takeSchema),
});
type Recording = z.infer<typeof recordingSchema>;

/** An engine whose model, provider and `context.fetch` calls are recorded in a file, or replayed from it. */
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
    steplineRecording: 1,
    now: new Date().toISOString(),
    timezone: Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC",
    model: model && { name: model.name, acceptsImages: model.acceptsImages },
    providers: Object.fromEntries(setUp.map((role) => [role, outlineOf(Object(providers[role]))])),
    calls: tape.takes,
  };
  const engine = await tapedEngine(parts, recording, tape);
  return {
    ...engine,
    async close() {
      await engine.close();
      await save(file, recording);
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
  const tape = new ReplayingTape(recording.calls, parts.services.secrets);
  const engine = await tapedEngine(parts, recording, tape);
  const stale = (why: string): Error =>
    new StaleRecordingError(`${file} is stale. ${why}\nRecord it again with \`record: true\`.`);
  // A run turns every error into a Result, which a test that expects a failure would accept.
  const fresh = (result: Result): Result => {
    if (tape.mismatch) throw stale(tape.mismatch);
    return result;
  };
  return {
    ...engine,
    ask: (question, asked) => engine.ask(question, asked).then(fresh),
    run: (program, asked) => engine.run(program, asked).then(fresh),
    programs: { ...engine.programs, run: (name, asked) => engine.programs.run(name, asked).then(fresh) },
    async close() {
      await engine.close();
      const { mismatch, unused } = tape;
      if (mismatch) throw stale(mismatch);
      if (unused[0]) throw stale(`${unused.length} of its calls were not made, the first of them to ${unused[0].to}.`);
    },
  };
}

async function tapedEngine(parts: Configuration, recording: Recording, tape: Tape): Promise<Engine> {
  const { services } = parts;
  const taped = PROVIDER_NAMES.map((role) => {
    const outline = recording.providers[role];
    return [role, outline && tapedProvider(role, outline, Object(services.providers[role]), tape)];
  });
  const providers = { ...services.providers, ...Object.fromEntries(taped) };
  const engine = assembleEngine({
    ...parts,
    published: await parts.published.withServices({
      providers,
      locate: createLocate(providers.geocoding as Geocoder),
      model: recording.model && tapedModel(recording.model, services.model, tape),
      fetch: tapedFetch(tape),
    }),
  });
  const atRecordedTime = <Options extends RunOptions>(options: Options): Options => ({
    ...options,
    now: options.now ?? recording.now,
    timezone: options.timezone ?? recording.timezone,
  });
  return {
    ...engine,
    // Which lines start early depends on how fast the model writes, and a replay is instant.
    ask: (question, options = {}) => engine.ask(question, atRecordedTime({ ...options, eager: false })),
    run: (program, options = {}) => engine.run(program, atRecordedTime(options)),
    programs: { ...engine.programs, run: (name, options = {}) => engine.programs.run(name, atRecordedTime(options)) },
  };
}

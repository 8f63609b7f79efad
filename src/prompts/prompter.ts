import { checkExample } from "../runtime/checking/check-example.ts";
import type { CheckedLine } from "../runtime/checking/checker.ts";
import type { Run, Services } from "../runtime/executing/run.ts";
import { givenTables, isUnreadPlaces } from "../runtime/executing/start-variables.ts";
import type { Grammar } from "../runtime/model/model.ts";
import type { Registry } from "../runtime/steps/registry.ts";
import type { Signature } from "../runtime/steps/signature.ts";
import type { Example, ScoredExample, StoredExample } from "../runtime/steps/step.ts";
import { Table } from "../runtime/values/table.ts";
import { isList, type Value } from "../runtime/values/value.ts";
import { BuiltInExamples, withInventedNames } from "./built-in-examples.ts";
import { moreStepsText, promptPrefix } from "./catalogue.ts";
import type { ExampleLibrary } from "./example-library.ts";
import { GrammarWriter, type Vocabulary } from "./grammar.ts";
import { inGrammarForm, lineNames } from "./line-names.ts";
import { buildPrompt, type Prompt } from "./prompt.ts";
import type { Request } from "./request-text.ts";
import { StepIndex, topicOf } from "./step-index.ts";

export const EXAMPLES_SHOWN = 4;
/** Up to this many added steps are in every prompt. With more, each question gets its own few. */
const ADDED_STEPS_IN_PREFIX = 12;
const STEPS_CHOSEN = 8;

/** Everything that one engine's planners put before the model. */
export class Prompter {
  /** The steps that a model's program may call. One that is not set up stays here, to name its missing setting. */
  readonly registry: Registry;
  /** Those of them that are set up, with the arguments that can work. */
  readonly offered: Registry;
  readonly prefix: string;
  readonly grammars: GrammarWriter;
  readonly #library: Pick<ExampleLibrary, "search">;
  readonly #checked: WeakMap<Example, readonly CheckedLine[]>;
  readonly #services: Services;
  /** The offered steps that are in neither the prefix nor the grammar. */
  readonly #heldBack: Registry;
  #stepIndex: StepIndex | undefined;
  #builtIn: BuiltInExamples | undefined;
  #lastGrammar: { readonly key: string; readonly grammar: Grammar } | undefined;

  constructor(
    services: Services,
    library: Pick<ExampleLibrary, "search">,
    allowWrites: boolean,
    focus?: { readonly from: Prompter; readonly chosen: readonly Signature[] },
  ) {
    const allowed = [...services.registry].filter(([, { step }]) => allowWrites || !step.writes);
    this.registry = new Map(allowed);
    this.offered = new Map(
      allowed
        .filter(([, { step }]) => step.needs?.every((name) => services.providers[name]) ?? true)
        .map(([name, signature]) => [name, asOffered(signature)]),
    );
    const added = [...this.offered].filter(([name]) => services.addedSteps?.has(name));
    const heldBack = new Map(added.length > ADDED_STEPS_IN_PREFIX ? added : []);
    const fixed = [...this.offered.values()].filter(({ step }) => !heldBack.has(step.name));
    for (const { step } of focus?.chosen ?? []) heldBack.delete(step.name);
    this.prefix = promptPrefix(fixed);
    this.grammars = new GrammarWriter([...fixed, ...(focus?.chosen ?? [])]);
    this.#library = library;
    this.#checked = focus ? focus.from.#checked : new WeakMap();
    this.#services = { ...services, registry: this.registry };
    this.#heldBack = heldBack;
  }

  /** When steps are held back: the request and a prompter with those of them that bear on the question. */
  async focus(request: Request, run: Run): Promise<{ request: Request; prompter: Prompter } | undefined> {
    if (this.#heldBack.size === 0) return undefined;
    this.#stepIndex ??= new StepIndex(this.#heldBack.values());
    const topic = { ...request, question: topicOf(request.question) || request.question, answerForm: undefined };
    const byWords = this.#stepIndex.search(topic.question);
    const nearest = (await this.#nearest(topic, run, EXAMPLES_SHOWN, new Map())).filter(({ score }) => score > 0);
    const byExamples = nearest.flatMap(({ example }) => this.#linesOf(example).map(({ call }) => call.step));
    const lastTurn = request.history.at(-1)?.program?.match(/[A-Z][A-Z0-9_]*(?=\s*\()/g) ?? [];
    const names = new Set([...byWords.slice(0, STEPS_CHOSEN / 2), ...lastTurn, ...byExamples, ...byWords]);
    const chosen = [...names].flatMap((name) => this.#heldBack.get(name) ?? []).slice(0, STEPS_CHOSEN);
    // Steps that may not write are out of these services already.
    const prompter = new Prompter(this.#services, this.#library, true, { from: this, chosen });
    return { request: { ...request, moreSteps: moreStepsText(chosen) }, prompter };
  }

  programGrammar(variables: ReadonlyMap<string, Value>): Grammar {
    const vocabulary = vocabularyOf(variables);
    const key = JSON.stringify(vocabulary);
    if (this.#lastGrammar?.key !== key) {
      this.#lastGrammar = { key, grammar: this.grammars.program(vocabulary, lineNames(variables.keys())) };
    }
    return this.#lastGrammar.grammar;
  }

  /** All that the model is told for a request, cut to fit its context. */
  async prompt(request: Request, run: Run): Promise<Prompt> {
    return buildPrompt(this.prefix, await this.examples(request, run), request, run);
  }

  /** The examples nearest the question that could run here, nearest first, in the form that the grammar asks for. */
  async examples(request: Request, run: Run, limit: number = EXAMPLES_SHOWN): Promise<Example[]> {
    const found = await this.#nearest(request, run, limit, this.#heldBack);
    return found.map(({ example }) => this.asShown(example, this.#linesOf(example), run));
  }

  /** Near examples with their checked lines, for a planner that chooses among them itself. */
  async candidates(
    request: Request,
    run: Run,
    limit: number,
  ): Promise<(ScoredExample & { lines: readonly CheckedLine[]; isBuiltIn: boolean })[]> {
    const found = await this.#nearest(request, run, limit, new Map());
    return found.map((each) => ({
      ...each,
      lines: this.#linesOf(each.example),
      isBuiltIn: this.#builtIn?.has(each.example) ?? false,
    }));
  }

  asShown(example: Example, lines: readonly CheckedLine[], run: Run): Example {
    const names = lineNames([...run.input.variables.keys(), ...Object.keys(example.tables ?? {})]);
    const shown = { ...example, program: inGrammarForm(lines, names) };
    return this.#builtIn?.has(example) ? withInventedNames(shown, run.input.variables) : shown;
  }

  async #nearest(request: Request, run: Run, limit: number, unseen: Registry): Promise<ScoredExample[]> {
    const { variables } = run.input;
    const hasTables = givenTables(run.input).size > 0;
    const hasPrevious = variables.get("PREVIOUS") !== null;
    const unoffered = [...this.registry.keys()].filter((name) => !this.offered.has(name)).map((name) => `=${name}(`);
    this.#builtIn ??= new BuiltInExamples(this.#services);
    const hasData = hasTables || Boolean(this.#services.sources?.length);
    const fitsKind = hasData ? this.#builtIn.filterFor(request.question, variables) : () => true;
    const accepts = (example: StoredExample): boolean => {
      // Spares checking each of what may be thousands of examples for a step that is not set up.
      if (unoffered.some((call) => example.program.includes(call))) return false;
      if (!fitsKind(example)) return false;
      const lines = this.#linesOf(example);
      return lines.length > 0 && !lines.some(({ call }) => unseen.has(call.step));
    };
    const heaviest = 6;
    const weight = (example: StoredExample): number => {
      if (example.variables?.length) return example.variables.every((name) => variables.has(name)) ? 3 : 0;
      if (example.program.includes("PREVIOUS")) return hasPrevious ? 3 : 0;
      // There are far fewer of these than of those about tables.
      if (example.sources || (example.program.includes("source") && this.#linesOf(example).some(queriesSource)))
        return hasTables || !example.tables ? heaviest : 0;
      // With tables at hand a question is most likely about them, and with none, such an example only misleads.
      if (Object.keys(example.tables ?? {}).length > 0) return hasTables ? 3 : 0;
      return 1;
    };
    const question = request.answerForm === "boolean" ? `True or false: ${request.question}` : request.question;
    run.signal.throwIfAborted();
    return run.within(
      this.#library.search(question, {
        limit,
        namespace: request.namespace,
        weight,
        heaviest,
        accepts,
        signal: run.signal,
      }),
    );
  }

  /** None when the example calls a step that is not offered. */
  #linesOf(example: Example): readonly CheckedLine[] {
    let lines = this.#checked.get(example);
    if (!lines) {
      const checked = checkExample(example, this.offered);
      lines = checked.diagnostics.length === 0 ? checked.lines : [];
      this.#checked.set(example, lines);
    }
    return lines;
  }
}

function queriesSource({ call }: CheckedLine): boolean {
  return call.step === "SQL" && call.arguments.some(({ name }) => name === "source");
}

function asOffered(signature: Signature): Signature {
  return { ...signature, parameters: new Map([...signature.parameters].filter(([, { isUnoffered }]) => !isUnoffered)) };
}

export function vocabularyOf(variables: ReadonlyMap<string, Value>): Vocabulary {
  const all = [...variables];
  const isTabular = ([name, value]: [string, Value]): boolean =>
    value instanceof Table || isList(value) || isUnreadPlaces([name, value]);
  return {
    tables: all.filter(isTabular).map(([name]) => name),
    others: all.filter((variable) => !isTabular(variable)).map(([name]) => name),
  };
}

import type { ExampleLibrary } from "../../prompts/example-library.ts";
import { isDeclared } from "../../prompts/examples.ts";
import { inGrammarForm, lineNames } from "../../prompts/line-names.ts";
import { checkExample } from "../../runtime/checking/check-example.ts";
import { type CheckedLine, checkProgram } from "../../runtime/checking/checker.ts";
import { givenTables, givenVariables, SLOTS } from "../../runtime/executing/start-variables.ts";
import { detectLanguage } from "../../runtime/language.ts";
import type { Lexicon } from "../../runtime/lexicon.ts";
import { type Conclusion, isEmpty } from "../../runtime/results/build-result.ts";
import type { Registry } from "../../runtime/steps/registry.ts";
import type { Example, StoredExample } from "../../runtime/steps/step.ts";
import type { Planning } from "../planning.ts";
import { mayFollowUp } from "./follow-up.ts";
import { holdsNothingPrivate, LearnedTemplates, worksFromTables } from "./learning.ts";
import { isShareable, worded } from "./saying.ts";
import { hasTablesOf, mayMeanTables } from "./tables-at-hand.ts";
import {
  type Derived,
  deriveTemplate,
  fillTemplate,
  isRepeatable,
  mayFit,
  readingsOf,
  type SlotValue,
  type Template,
} from "./template.ts";
import { placesLieInAreas, verifySlot } from "./verify.ts";
import { lower, plainWording } from "./wording.ts";

export interface ReuseSetup {
  readonly learns: boolean;
  readonly lexicon: () => Promise<Lexicon>;
}

interface Candidate {
  readonly template: Template;
  /** An example's own spans, which its author has vouched for. */
  readonly own?: readonly string[];
  /** The example, when it is the user's own rather than a step's. */
  readonly kept?: StoredExample;
}

interface Fit extends Pick<Candidate, "template" | "kept"> {
  readonly program: string;
  readonly lines: readonly CheckedLine[];
  /** The lines without their wording. */
  readonly plain: readonly CheckedLine[];
  /** The question is the example's own. */
  readonly isVerbatim: boolean;
}

const LONGEST_QUESTION = 300;
/** An example of the question's shape shares all its fixed words, which puts it well within this many. */
const EXAMPLES_TRIED = 24;
/** In order. A kept example is a correction, so it wins over a built-in or learned shape. */
const PREFERENCES: readonly ((fit: Fit) => boolean)[] = [
  ({ kept }) => kept !== undefined,
  ({ isVerbatim }) => isVerbatim,
  ({ kept }) => kept?.namespace !== undefined,
];

/** Answers a question of a known shape with that shape's program, and no planning call. */
export class Reuse {
  readonly #library: Pick<ExampleLibrary, "searchWords">;
  readonly #lexicon: ReuseSetup["lexicon"];
  readonly #learned: LearnedTemplates | undefined;
  /** By registry, because publishing or withdrawing a program changes what an example's lines mean. */
  readonly #derived = new WeakMap<Registry, WeakMap<Example, Derived | undefined>>();

  constructor(library: Pick<ExampleLibrary, "searchWords">, { learns, lexicon }: ReuseSetup) {
    this.#library = library;
    this.#lexicon = lexicon;
    this.#learned = learns ? new LearnedTemplates() : undefined;
  }

  /** Gives nothing when the question has to go to the model. */
  async answer(planning: Planning): Promise<Conclusion | undefined> {
    if (!isPlainRequest(planning)) return undefined;
    const { run, request } = planning;
    const fit = await run.within(this.#onlyFit(planning));
    if (!fit) return undefined;

    planning.strategy = "reuse";
    const lines = await planning.finish(fit.lines);
    const error = planning.repairableError(lines);
    if (error) this.#learned?.delete(request.namespace, fit.template);
    else this.#learned?.touch(request.namespace, fit.template);
    if (!error || !run.services.model) return planning.conclude(fit.program, lines);
    planning.giveUp({ program: fit.program, critique: `Line ${error.line}: ${error.message}` });
    return undefined;
  }

  /** Keeps the shape of a question that the model answered cleanly. */
  async learn(planning: Planning, { lines: finished, error, partial }: Conclusion): Promise<void> {
    const { run, request, prompter } = planning;
    if (!this.#learned || error || partial || !isPlainRequest(planning) || request.history.length > 0) return;
    // What a model wrote after it saw the results may hold for those results only.
    if (planning.looked) return;
    const isClean = finished.every(({ outcome }) => !outcome.end && !outcome.notes?.partial);
    if (!isClean || run.warnings.length > 0 || isEmpty(finished.at(-1)?.outcome.value ?? null)) return;

    // A model may name a variable after the caller's data.
    const names = lineNames(run.input.variables.keys());
    if (finished.length > names.length) return;
    const program = inGrammarForm(
      finished.map(({ line }) => line),
      names,
    );
    const tables = Object.fromEntries([...givenTables(run.input)].map(([name, { handles }]) => [name, handles]));
    const { lines, diagnostics } = checkProgram(program, prompter.registry, run.input.variables);
    const derived =
      diagnostics.length === 0 &&
      deriveTemplate({ question: request.question, program, tables }, lines, run.input.language);
    if (!derived || !holdsNothingPrivate(derived, names)) return;
    if (Object.keys(tables).length > 0 && !worksFromTables(lines, Object.keys(tables))) return;
    // A span that does not verify was not what it was taken for, so the frame around it cannot be trusted either.
    const fits = await this.#fits(planning, { template: derived.template }, plainWording(request.question));
    const { saying, ...unworded } = derived.template;
    const template = saying && isShareable(saying, unworded.frame) ? derived.template : unworded;
    if (fits.length > 0) this.#learned.add(request.namespace, template);
  }

  /** Two readings that lead to different programs are a doubt, and a doubt goes to the model. */
  async #onlyFit(planning: Planning): Promise<Fit | undefined> {
    const { namespace } = planning.request;
    const question = plainWording(planning.request.question);
    const lowered = lower(question);
    const examples = this.#library.searchWords(question, { limit: EXAMPLES_TRIED, namespace, matchesOnly: true });
    const fits: Fit[] = [];
    const consider = async (candidate: Candidate): Promise<unknown> =>
      fits.push(...(await this.#fits(planning, candidate, question)));
    for (const { example } of examples) {
      const derived = this.#derive(planning, example);
      const kept = isDeclared(example) ? undefined : example;
      // The question has been corrected with a program that only a model can apply.
      if (!derived && kept && lower(plainWording(kept.question)) === lowered) return undefined;
      if (derived && mayFit(derived.template, lowered)) await consider({ ...derived, kept });
    }
    for (const template of this.#learned?.all(namespace) ?? [])
      if (mayFit(template, lowered)) await consider({ template });
    const [first, ...others] = PREFERENCES.reduce(
      (left, prefers) => (left.some(prefers) ? left.filter(prefers) : left),
      fits,
    );
    return first && others.every((other) => meaningOf(other) === meaningOf(first)) ? first : undefined;
  }

  #derive({ prompter: { registry } }: Planning, example: Example): Derived | undefined {
    let derived = this.#derived.get(registry);
    if (!derived) {
      derived = new WeakMap();
      this.#derived.set(registry, derived);
    }
    if (!derived.has(example)) {
      const { lines, diagnostics } = checkExample(example, registry);
      // A step's example goes with it when a saved program takes its name.
      const isOrphan = isDeclared(example) && !isDeclared(example, registry);
      derived.set(
        example,
        diagnostics.length === 0 && !isOrphan
          ? deriveTemplate(example, lines, detectLanguage(example.question))
          : undefined,
      );
    }
    return derived.get(example);
  }

  async #fits(planning: Planning, { template, own, kept }: Candidate, question: string): Promise<Fit[]> {
    const readings = readingsOf(template, question);
    if (readings.length === 0 || !hasTablesOf(template, planning.run)) return [];
    const { input, services } = planning.run;
    const lexicon = await this.#lexicon();
    const table = givenTables(input).get(Object.keys(template.tables)[0] ?? "");
    const fits: Fit[] = [];
    for (const spans of readings) {
      const values: SlotValue[] = [];
      for (const [index, slot] of template.slots.entries()) {
        const span = spans[index] ?? "";
        const isVouchedFor = slot.kind === "place" && span === own?.[index] && !/[{}]/.test(span);
        const value = isVouchedFor ? span : await verifySlot(slot, span, { lexicon, input, table });
        if (value === undefined) break;
        values.push(value);
      }
      if (values.length < spans.length || mayFollowUp(template, spans, planning.request.history)) continue;
      const program = fillTemplate(template, values);
      const { lines, diagnostics } = checkProgram(program, planning.prompter.registry, input.variables);
      const isSetUp = lines.every(
        ({ signature }) => signature.step.needs?.every((name) => services.providers[name]) ?? true,
      );
      const isVerbatim = own !== undefined && spans.every((span, index) => span === own[index]);
      if (diagnostics.length > 0 || !isSetUp || !lines.every(isRepeatable)) continue;
      if (!isVerbatim && !(await placesLieInAreas(lines, lexicon))) continue;
      // Whoever kept an example has vouched for its words, which leaves in doubt only what fills its slots.
      const doubtful = kept ? spans.filter((span, index) => span !== own?.[index]).join(" ") : question;
      if (Object.keys(template.tables).length === 0 && (await mayMeanTables(doubtful, planning.run))) continue;
      const saying = worded(lines, template, spans, input.language);
      const checked = saying && checkProgram(saying, planning.prompter.registry, input.variables);
      const isWorded = checked && checked.diagnostics.length === 0;
      fits.push({
        template,
        kept,
        isVerbatim,
        plain: lines,
        ...(isWorded ? { program: saying, lines: checked.lines } : { program, lines }),
      });
    }
    return fits;
  }
}

/** Instructions, a form of answer and variables all change what the right program is, in ways that only a model sees. */
function isPlainRequest({ request, run }: Planning): boolean {
  if (request.instructions || request.answerForm || request.question.length > LONGEST_QUESTION) return false;
  const tables = givenTables(run.input);
  const isSet = (slot: string): boolean => run.input.variables.get(slot) !== null && !tables.has(slot);
  return !SLOTS.some(isSet) && givenVariables(run.input).every(([name]) => tables.has(name));
}

function meaningOf({ plain }: Fit): string {
  const [last, before] = [plain.at(-1), plain.at(-2)];
  const [only] = last?.arguments ?? [];
  const passesOn =
    last?.signature.step.last && only?.expression.kind === "name" && only.expression.name === before?.call.variable;
  return inGrammarForm(passesOn ? plain.slice(0, -1) : plain, lineNames([]));
}

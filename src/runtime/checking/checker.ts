import type { Diagnostic } from "../../parser/diagnostic.ts";
import { parseProgram } from "../../parser/parse.ts";
import { nameOf, scanSql } from "../../parser/sql-tokens.ts";
import { type Argument, type Call, childrenOf, type Expression, type Statement } from "../../parser/syntax-tree.ts";
import { OWN_PLACES } from "../executing/start-variables.ts";
import type { Registry } from "../steps/registry.ts";
import type { Parameter, Signature } from "../steps/signature.ts";
import type { KnownArguments } from "../steps/step.ts";
import { handleOf, handlesOf } from "../values/handles.ts";
import type { Value } from "../values/value.ts";
import { type CheckedArgument, checkArgument } from "./check-argument.ts";
import { Inference, type Known, knownOf } from "./known.ts";
import { suggest } from "./suggest.ts";

/** A call with no fault, tied to its step. */
export interface CheckedLine {
  readonly call: Call;
  readonly signature: Signature;
  readonly arguments: readonly CheckedArgument[];
  readonly condition: Expression | undefined;
  /** The variables in the condition, and those in the arguments. */
  readonly conditionUses: readonly string[];
  readonly uses: readonly string[];
  /** The variables that the step's `reads` stands for here. */
  readonly reads: readonly string[];
  /** Those of them that its SQL queries, where a record is a table of one row. */
  readonly queries?: readonly string[];
}

export interface CheckedProgram {
  /** Complete only when there are no diagnostics. */
  readonly lines: readonly CheckedLine[];
  readonly diagnostics: readonly Diagnostic[];
}

export function checkProgram(text: string, registry: Registry, variables: ReadonlyMap<string, Value>): CheckedProgram {
  const parsed = parseProgram(text);
  const checker = new Checker(registry, variables);
  const lines = parsed.statements.flatMap((statement) => checker.add(statement) ?? []);
  const diagnostics = [...parsed.diagnostics, ...checker.diagnostics];
  if (parsed.statements.length === 0 && diagnostics.length === 0) {
    const hint = "Write each line as NAME=STEP(argument=value).";
    diagnostics.push({ code: "syntax", message: "The program has no lines.", hint, line: 1, column: 1 });
  }
  return { lines, diagnostics: diagnostics.sort((a, b) => a.line - b.line || a.column - b.column) };
}

/** Checks a program one statement at a time, so that a line can start before the next is written. */
class Checker {
  readonly diagnostics: Diagnostic[] = [];
  readonly #registry: Registry;
  readonly #variables = new Map<string, Known>();
  #mustBeLast: Call | undefined;

  constructor(registry: Registry, variables: ReadonlyMap<string, Value>) {
    this.#registry = registry;
    for (const [name, value] of variables) this.#variables.set(name, knownOf(value));
  }

  /** Returns the line if it has no fault of its own. */
  add(statement: Statement): CheckedLine | undefined {
    const faultsBefore = this.diagnostics.length;
    if (this.#mustBeLast) {
      const { step, stepAt } = this.#mustBeLast;
      const hint = "Move it to the end, or leave it out: a program's value is its last line's.";
      this.#report({ code: "misplaced_step", message: `${step} may only be the last line.`, hint, ...stepAt });
      this.#mustBeLast = undefined;
    }
    const [line, known] = (statement.kind === "call" && this.#checkCall(statement)) || [];
    for (const name of line?.signature.step.binds ?? []) this.#variables.set(name, {});
    if (statement.variable !== undefined) this.#variables.set(statement.variable, known ?? {});
    return this.diagnostics.length === faultsBefore ? line : undefined;
  }

  readonly #report = (fault: Diagnostic): void => {
    const { hint, ...rest } = fault;
    this.diagnostics.push(hint === undefined ? rest : fault);
  };

  #checkCall(call: Call): [CheckedLine, Known] | undefined {
    const inference = new Inference(this.#variables, this.#report);
    const signature = this.#registry.get(call.step);
    if (!signature) {
      const hint = suggest(call.step, this.#registry.keys());
      this.#report({ code: "unknown_step", message: `There is no step \`${call.step}\`.`, hint, ...call.stepAt });
      for (const { value } of call.arguments) inference.infer(value);
      return undefined;
    }
    if (signature.step.last) this.#mustBeLast = call;

    const given = this.#distinctArguments(call);
    const condition = given.get("only_if");
    given.delete("only_if");
    const conditionInference = new Inference(this.#variables, this.#report);
    const isBound = (name: string): boolean => this.#variables.has(name);
    const test = condition && checkArgument(condition, undefined, conditionInference, isBound, this.#report);

    const checked = new Map<string, CheckedArgument>();
    for (const argument of given.values()) {
      const parameter = signature.parameters.get(argument.name);
      if (parameter) {
        checked.set(argument.name, checkArgument(argument, parameter, inference, isBound, this.#report));
      } else {
        const message = `${call.step} has no argument \`${argument.name}\`.`;
        const hint = suggest(argument.name, signature.parameters.keys());
        this.#report({ code: "unknown_argument", message, hint, ...argument.at });
        inference.infer(argument.value);
      }
    }
    const known: KnownArguments = {
      has: (name) => checked.has(name) && checked.get(name)?.literal !== null,
      literal: (name) => checked.get(name)?.literal,
      columns: (name) => checked.get(name)?.known.columns,
    };
    this.#checkTogether(call, signature, known, given);

    const reads = this.#readBy(signature);
    const inSql = tablesInSql(signature, [...checked.values()], reads, this.#variables);
    const line: CheckedLine = {
      call,
      signature,
      arguments: [...checked.values()],
      condition: test?.expression,
      conditionUses: [...conditionInference.used],
      uses: [...new Set([...inference.used, ...(inSql?.used ?? [])])],
      reads: inSql?.read ?? reads,
      queries: inSql?.queried,
    };
    const result = resultOf(signature, known, checked);
    return [line, signature.step.carriesColumns && this.#variables.has(OWN_PLACES) ? { type: result.type } : result];
  }

  #distinctArguments(call: Call): Map<string, Argument> {
    const given = new Map<string, Argument>();
    for (const argument of call.arguments) {
      if (given.has(argument.name)) {
        this.#report({
          code: "syntax",
          message: `\`${argument.name}\` is given twice.`,
          hint: "Keep one.",
          ...argument.at,
        });
      }
      given.set(argument.name, argument);
    }
    return given;
  }

  #checkTogether(call: Call, signature: Signature, known: KnownArguments, given: ReadonlyMap<string, Argument>): void {
    const parameters = [...signature.parameters.values()];
    for (const { name, required } of parameters) {
      if (!required || given.has(name)) continue;
      const hint = `It takes ${parameters.map((parameter) => parameter.name).join(", ")}.`;
      this.#report({ code: "missing_argument", message: `${call.step} needs \`${name}\`.`, hint, ...call.stepAt });
    }
    for (const { argument, ...fault } of signature.step.check?.(known) ?? []) {
      this.#report({ ...fault, ...(given.get(argument ?? "")?.value.at ?? call.stepAt) });
    }
  }

  #readBy({ step }: Signature): readonly string[] {
    if (step.reads !== "tables") return step.reads?.filter((name) => this.#variables.has(name)) ?? [];
    return [...this.#variables].filter(([, { type }]) => type === "table" || type === undefined).map(([name]) => name);
  }
}

/** A step that takes SQL reads only the tables that it names there, so other lines need not hold it up. */
function tablesInSql(
  { step, parameters }: Signature,
  given: readonly CheckedArgument[],
  tables: readonly string[],
  variables: ReadonlyMap<string, Known>,
): { read: string[]; used: string[]; queried: string[] } | undefined {
  const isSql = (parameter: Parameter | undefined): boolean =>
    parameter?.kind === "sql" || parameter?.kind === "sql_list";
  if (step.reads !== "tables" || ![...parameters.values()].some(isSql)) return undefined;
  const pieces = given.flatMap(({ parameter, expression }) =>
    isSql(parameter) ? [expression, ...childrenOf(expression)] : [],
  );
  const tokens = pieces
    .flatMap((piece) => (piece.kind === "text" ? scanSql(piece.value) : []))
    .filter(({ kind }) => kind !== "space");
  const names = tokens.map((token) => nameOf(token)?.normalize("NFKC") ?? "");
  const words = new Set(names);
  const folded = new Set(names.map((name) => name.toLowerCase()));
  const afterFrom = new Set(
    names.filter((_, at) => /^(from|join|,)$/i.test(tokens[at - 1]?.text ?? "") && tokens[at + 1]?.text !== "."),
  );
  const queried = [...afterFrom].filter((name) => variables.get(name)?.type === "record" || tables.includes(name));
  const all = [...new Set([...tables, ...queried])];
  // In another case the word may be a column or an alias, which is no reason to skip this line with that table's.
  return {
    read: all.filter((name) => folded.has(name.toLowerCase())),
    used: all.filter((name) => words.has(name)),
    queried,
  };
}

function resultOf(signature: Signature, known: KnownArguments, checked: ReadonlyMap<string, CheckedArgument>): Known {
  const { step, returns, fields, perRow } = signature;
  const place = perRow === undefined ? undefined : checked.get(perRow)?.known;
  // Given many places, the step returns a table in place of its record.
  if (place && place.type !== "text" && place.type !== "record") return place.type ? { type: "table" } : {};
  if (fields) {
    const isOpen = "catchall" in step.output.def && step.output.def.catchall !== undefined;
    return { type: "record", columns: isOpen ? undefined : fields.map(handleOf) };
  }
  const headers = typeof step.columns === "function" ? step.columns(known) : step.columns;
  const carried = step.carriesColumns ? [...checked.values()].flatMap(({ known }) => known.columns ?? []) : [];
  const others = [...(step.optionalColumns ?? []), ...carried];
  return { type: returns, columns: headers && [...new Set([...handlesOf(headers), ...others])] };
}

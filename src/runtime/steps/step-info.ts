import type { Services } from "../executing/run.ts";
import type { ValueType } from "../values/value.ts";
import type { Example } from "./step.ts";

/** A step, described for people and for editors. */
export interface StepInfo {
  readonly name: string;
  readonly summary: string;
  readonly arguments: readonly {
    readonly name: string;
    readonly type: string;
    readonly required: boolean;
    readonly choices?: readonly string[];
    readonly description?: string;
    /** Braces in its text are no placeholders. */
    readonly raw?: boolean;
    /** It is text for people, whose placeholders may be any expression. */
    readonly wording?: boolean;
    /** It is code, such as SQL, that may name the program's tables. */
    readonly code?: boolean;
  }[];
  /** `null` when it depends on the arguments. */
  readonly returns: ValueType | null;
  /** The columns or fields returned, where they are always the same. */
  readonly columns?: readonly string[];
  readonly writes: boolean;
  readonly available: boolean;
  /** What to set to make the step available. */
  readonly setup?: string;
  readonly examples: readonly Example[];
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  raw: "text",
  wording: "text",
  choice: "text",
  sql_list: "sql",
  other: "any",
};
const CODE_KINDS: readonly string[] = ["sql", "sql_list", "raw"];

export function describeSteps({ registry, providers, setup }: Services): StepInfo[] {
  return [...registry.values()].map(({ step, parameters, returns, fields }) => {
    const absent = step.needs?.find((name) => providers[name] === undefined);
    return {
      name: step.name,
      summary: step.summary,
      arguments: [...parameters.values()].map(({ name, kind, required, choices, description }) => ({
        name,
        type: TYPE_NAMES[kind] ?? kind,
        required,
        choices,
        description,
        raw: kind === "raw" || undefined,
        wording: kind === "wording" || undefined,
        code: (step.reads === "tables" && CODE_KINDS.includes(kind)) || undefined,
      })),
      returns: returns ?? null,
      columns: fields ?? (typeof step.columns === "object" ? step.columns : undefined),
      writes: step.writes === true,
      available: absent === undefined,
      setup: absent && setup[absent],
      examples: step.examples ?? [],
    };
  });
}

import type { Diagnostic, Position } from "../../parser/diagnostic.ts";
import { splitPlaceholders } from "../../parser/strings.ts";
import { childrenOf, type Expression, FUNCTIONS } from "../../parser/syntax-tree.ts";
import { handleOf } from "../values/handles.ts";
import { Table } from "../values/table.ts";
import { isRecord, typeOfValue, type Value, type ValueType } from "../values/value.ts";
import { didYouMean, suggest } from "./suggest.ts";

/** What is known of a value before anything runs. */
export interface Known {
  readonly type?: ValueType;
  /** A table's column handles, or those of a record's fields. */
  readonly columns?: readonly string[];
}

export function knownOf(value: Value): Known {
  if (value instanceof Table) return { type: "table", columns: value.handles };
  // None is a slot or a location that another call may supply.
  if (value === null) return {};
  return { type: typeOfValue(value), columns: isRecord(value) ? Object.keys(value).map(handleOf) : undefined };
}

export function hasColumn(columns: readonly string[], name: string): boolean {
  return columns.includes(name) || columns.includes(handleOf(name)) || handleOf(name) === "";
}

/** The value of an expression that is written out in full. */
export function literalOf(node: Expression, isBound: (name: string) => boolean): Value | undefined {
  if (node.kind === "constant") return node.value;
  if (node.kind === "text") {
    const [first, second] = splitPlaceholders(node.value, isBound);
    return typeof first === "string" && second === undefined ? first : undefined;
  }
  if (node.kind === "unary" && node.operator === "-" && node.operand.kind === "constant") {
    return typeof node.operand.value === "number" ? -node.operand.value : undefined;
  }
  if (node.kind !== "list") return undefined;
  const items = node.items.map((item) => literalOf(item, isBound));
  return items.every((item) => item !== undefined) ? items : undefined;
}

/** Follows the variables through one line's expressions, collecting the ones used and the faults found. */
export class Inference {
  readonly #variables: ReadonlyMap<string, Known>;
  readonly #report: (fault: Diagnostic) => void;
  readonly used: Set<string> = new Set();

  constructor(variables: ReadonlyMap<string, Known>, report: (fault: Diagnostic) => void) {
    this.#variables = variables;
    this.#report = report;
  }

  /** The same inference, with its faults going elsewhere. */
  reportingTo(report: (fault: Diagnostic) => void): Inference {
    return Object.assign(new Inference(this.#variables, report), { used: this.used });
  }

  infer(node: Expression): Known {
    switch (node.kind) {
      case "constant":
        return knownOf(node.value);
      case "text":
        return this.#text(node.value, node.at);
      case "name":
        return this.#variable(node.name, node.at);
      case "field":
        return this.#access(this.infer(node.target), node.name, node.at);
      case "index": {
        const target = this.infer(node.target);
        const key =
          this.infer(node.index).type === "number" ? 0 : literalOf(node.index, (name) => this.#variables.has(name));
        return typeof key === "number" || typeof key === "string" ? this.#access(target, key, node.at) : {};
      }
      case "function": {
        for (const item of node.items) this.infer(item);
        const [fewest, most] = FUNCTIONS[node.name];
        if (node.items.length < fewest || node.items.length > most) {
          const message = `${node.name}() cannot take ${node.items.length} values.`;
          this.#report({ code: "wrong_type", message, ...node.at });
        }
        return node.name === "len" ? { type: "number" } : {};
      }
      default:
        for (const child of childrenOf(node)) this.infer(child);
        if (node.kind === "list") return { type: "list" };
        if (node.kind === "unary" && node.operator === "-") return { type: "number" };
        return node.kind === "comparison" || node.kind === "unary" ? { type: "boolean" } : {};
    }
  }

  #text(text: string, at: Position): Known {
    const parts = splitPlaceholders(text, (name) => this.#variables.has(name));
    for (const part of parts) {
      if (typeof part === "string") continue;
      part.path.reduce((known: Known, key) => this.#access(known, key, at), this.#variable(part.name, at));
    }
    // A lone placeholder passes its value on as it is, wherever text is not what is wanted.
    return parts.length === 1 && typeof parts[0] === "object" ? {} : { type: "text" };
  }

  #variable(name: string, at: Position): Known {
    const known = this.#variables.get(name);
    if (known) {
      this.used.add(name);
      return known;
    }
    const names = [...this.#variables.keys()].reverse();
    const hint = didYouMean(name, names) ?? `Put text in quotes. ${suggest(name, names) ?? ""}`.trim();
    this.#report({ code: "unknown_variable", message: `\`${name}\` is not set by an earlier line.`, hint, ...at });
    return {};
  }

  #access(target: Known, key: string | number, at: Position): Known {
    const { type, columns } = target;
    if (typeof key === "number" && type === "table") return { type: "record", columns };
    // A record is a table of one row, since many steps give either.
    if ((key === 0 || key === -1) && type === "record") return target;
    if (type === "number" || type === "boolean" || (typeof key === "string" ? type === "text" : type === "record")) {
      const part = typeof key === "string" ? `field \`${key}\`` : "items";
      this.#report({
        code: "wrong_type",
        message: `This is ${type === "text" ? "text" : `a ${type}`}, which has no ${part}.`,
        ...at,
      });
    } else if (typeof key === "string" && columns && !hasColumn(columns, key)) {
      const message = `There is no ${type === "table" ? "column" : "field"} \`${key}\`.`;
      this.#report({ code: "unknown_column", message, hint: suggest(key, columns), ...at });
    }
    return typeof key === "string" && type === "table" ? { type: "list" } : {};
  }
}

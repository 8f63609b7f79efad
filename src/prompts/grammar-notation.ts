/** A grammar's right-hand side, apart from any notation. A plain string stands for itself. */
export type Pattern =
  | string
  | { readonly kind: "rule"; readonly name: string }
  /** A character class that reads the same in GBNF and in a regular expression. */
  | { readonly kind: "class"; readonly source: string }
  | { readonly kind: "sequence" | "choice"; readonly items: readonly Pattern[] }
  | { readonly kind: "repeat"; readonly item: Pattern; readonly mark: "?" | "*" | "+" };

/** Rules named in capitals are terminals: Lark matches each as one token, and they must not be recursive. */
export type Rules = ReadonlyMap<string, Pattern>;

export const rule = (name: string): Pattern => ({ kind: "rule", name });
export const oneOf = (source: string): Pattern => ({ kind: "class", source });
export const sequence = (...items: Pattern[]): Pattern => ({
  kind: "sequence",
  items: items.filter((item) => item !== ""),
});
export const choice = (...items: Pattern[]): Pattern => ({ kind: "choice", items });
export const optional = (...items: Pattern[]): Pattern => ({ kind: "repeat", item: sequence(...items), mark: "?" });
export const many = (...items: Pattern[]): Pattern => ({ kind: "repeat", item: sequence(...items), mark: "*" });
export const some = (item: Pattern): Pattern => ({ kind: "repeat", item, mark: "+" });

/** The text that a pattern stands for, if it has only one. */
export function onlyText(pattern: Pattern): string | undefined {
  if (typeof pattern === "string") return pattern;
  if (pattern.kind !== "sequence" && pattern.kind !== "choice") return undefined;
  const texts = pattern.items.map(onlyText);
  if (texts.includes(undefined)) return undefined;
  return pattern.kind === "sequence" ? texts.join("") : new Set(texts).size === 1 ? texts[0] : undefined;
}

interface Notation {
  readonly name: (name: string) => string;
  readonly characters: (source: string) => string;
}

function write(pattern: Pattern, notation: Notation, enclose = false): string {
  if (typeof pattern === "string") return JSON.stringify(pattern);
  switch (pattern.kind) {
    case "rule":
      return notation.name(pattern.name);
    case "class":
      return notation.characters(pattern.source);
    case "repeat":
      return `(${write(pattern.item, notation)})${pattern.mark}`;
    case "sequence":
      return pattern.items.map((item) => write(item, notation, true)).join(" ");
    case "choice": {
      const text = pattern.items.map((item) => write(item, notation)).join(" | ");
      return enclose && pattern.items.length > 1 ? `(${text})` : text;
    }
  }
}

export function toGbnf(rules: Rules): string {
  const notation: Notation = {
    name: (name) => (name === "start" ? "root" : name.replaceAll("_", "-")),
    characters: String,
  };
  return [...rules].map(([name, pattern]) => `${notation.name(name)} ::= ${write(pattern, notation)}\n`).join("");
}

export function toLark(rules: Rules): string {
  const notation: Notation = { name: String, characters: (source) => `/${source}/` };
  return [...rules].map(([name, pattern]) => `${name}: ${write(pattern, notation)}\n`).join("");
}

import type { ModelRequest } from "../../runtime/model/model.ts";
import type { GrammarMode } from "./model-server.ts";

type Parameters = Record<string, unknown>;

/** A reasoning model's thoughts count against its limit, and it may spend this many before its first word. */
const REASONING_TOKENS = 4_000;
const PROGRAM_TOOL = "program";

/** Words by which a refusal may point at a parameter without naming it. */
const ALIASES: Readonly<Record<string, string>> = {
  tools: "tools?|tool_choice|custom|grammar|lark",
  response_format: "response_format|json_schema|schema",
  stream_options: "stream_options|include_usage",
};

/** The optional parameters of one server's requests, without those that it has refused. */
export class ChatParameters {
  readonly #mode: GrammarMode;
  readonly #refused = new Set<string>();

  constructor(mode: GrammarMode) {
    this.#mode = mode;
  }

  /** `thinks` leaves room for a model that is known to reason before it writes. */
  for({ maxTokens, grammar, jsonSchema }: ModelRequest, thinks: boolean): Parameters {
    const usesNewLimit = this.#mode === "lark" || this.#refused.has("max_tokens");
    const limit = maxTokens && maxTokens + (thinks || usesNewLimit ? REASONING_TOKENS : 0);
    const wanted: Parameters = {
      temperature: 0,
      stream_options: { include_usage: true },
      [usesNewLimit ? "max_completion_tokens" : "max_tokens"]: limit,
    };
    if (jsonSchema && this.#mode !== "off")
      wanted.response_format = { type: "json_schema", json_schema: { name: "reply", schema: jsonSchema } };
    if (grammar && this.#mode === "gbnf") {
      // llama.cpp reads the first and vLLM the second. Each ignores the other's.
      wanted.grammar = grammar.gbnf;
      wanted.structured_outputs = { grammar: grammar.gbnf };
    }
    if (grammar && this.#mode === "lark" && !this.#refused.has("tools")) {
      const format = { type: "grammar", grammar: { syntax: "lark", definition: grammar.lark } };
      wanted.tools = [{ type: "custom", custom: { name: PROGRAM_TOOL, description: "Runs the program.", format } }];
      wanted.tool_choice = { type: "custom", custom: { name: PROGRAM_TOOL } };
    }
    return Object.fromEntries(
      Object.entries(wanted).filter(([name, value]) => value !== undefined && !this.#refused.has(name)),
    );
  }

  /** Remembers the parameters that a refusal names. Returns whether there were any. */
  drop(sent: Parameters, refusal: string): boolean {
    // This names the token limit, but it is the prompt that is too long.
    if (/context (length|size|window)/i.test(refusal)) return false;
    const named = Object.keys(sent).filter((name) => new RegExp(`\\b(${ALIASES[name] ?? name})\\b`, "i").test(refusal));
    for (const name of named) this.#refused.add(name);
    return named.length > 0;
  }
}

import type { Grammar, Message, ModelReply, ModelRequest } from "../../runtime/model/model.ts";
import { responseFormat } from "./response-format.ts";
import type { Capabilities, Effort } from "./servers.ts";

type Parameters = Record<string, unknown>;

/** What the user's settings change in a server's defaults. */
export interface ChatOptions {
  /** How a grammar is sent: as llama.cpp and vLLM take it, as OpenAI does, or not at all. */
  readonly grammar?: "gbnf" | "lark" | "off";
  readonly effort?: Effort;
}

/** A reasoning model's thoughts count against its limit, and it may spend this many before its first word. */
const REASONING_TOKENS = 4_000;
const LONG_REASONING_TOKENS = 16_000;
const MAX_BREAKPOINTS = 4;
const PROGRAM_TOOL = "program";
const GRAMMAR_PARAMETERS = ["grammar", "structured_outputs", "tools"];
const BREAKPOINTS = { prompt_cache_breakpoint: { mode: "explicit" }, cache_control: { type: "ephemeral" } };

/** Words by which a refusal may point at a parameter without naming it. */
const ALIASES: Readonly<Record<string, string>> = {
  tools: "tools?|tool_choice|custom|grammar|lark",
  structured_outputs: "structured_outputs|grammar",
  response_format: "response_format|json_schema|schema",
  stream_options: "stream_options|include_usage",
  reasoning_effort: "reasoning_effort|reasoning|thinking|think",
};

/** The bodies of one model's requests, without the parameters that its server has refused. */
export class ChatParameters {
  readonly #takes: Capabilities;
  readonly #options: ChatOptions;
  readonly #refused = new Set<string>();
  #warnings: NonNullable<ModelReply["warnings"]>[number][] = [];
  #reasoningSeen = 0;

  constructor(capabilities: Capabilities, options: ChatOptions) {
    this.#takes = capabilities;
    this.#options = options;
  }

  for({ messages, maxTokens, grammar, jsonSchema }: ModelRequest): Parameters {
    const takes = this.#takes;
    const effort = this.#options.effort ?? takes.leastEffort;
    const isOff = effort === "none" && !this.#refused.has("reasoning_effort");
    const otherLimit = takes.tokenLimit === "max_tokens" ? "max_completion_tokens" : "max_tokens";
    const breakpoint = takes.breakpoint && !this.#refused.has(takes.breakpoint) ? takes.breakpoint : undefined;
    const wanted: Parameters = {
      messages: chatMessages(messages, breakpoint),
      stream_options: { include_usage: true },
      [this.#refused.has(takes.tokenLimit) ? otherLimit : takes.tokenLimit]:
        maxTokens && maxTokens + this.reasoningTokens,
      reasoning_effort: effort,
      temperature: takes.temperature === "always" || (takes.temperature !== "never" && isOff) ? 0 : undefined,
      chat_template_kwargs: takes.templateSwitch ? { enable_thinking: effort !== "none" } : undefined,
      // Otherwise each question is written to the cache too, at a higher price, and never read.
      prompt_cache_options: breakpoint === "prompt_cache_breakpoint" ? { mode: "explicit" } : undefined,
      ...(grammar && this.#grammar(grammar)),
    };
    if (jsonSchema && this.#options.grammar !== "off")
      wanted.response_format = responseFormat(jsonSchema, takes.plainSchemas ?? false);
    return Object.fromEntries(
      Object.entries(wanted).filter(([name, value]) => value !== undefined && !this.#refused.has(name)),
    );
  }

  /** What is added to a reply's token limit. */
  get reasoningTokens(): number {
    const effort = this.#options.effort ?? this.#takes.leastEffort;
    if (effort && !["none", "minimal", "low"].includes(effort)) return LONG_REASONING_TOKENS;
    const reasons =
      this.#takes.reasonsUnasked || this.#refused.has("reasoning_effort") || (effort && effort !== "none");
    return Math.max(this.#reasoningSeen, reasons ? REASONING_TOKENS : 0);
  }

  /** Leaves more room from now on, for a model that spent all of `given` on thinking. Returns whether there is more. */
  makeRoomToReason(given: number): boolean {
    this.#reasoningSeen = Math.max(this.#reasoningSeen, given > 0 ? LONG_REASONING_TOKENS : REASONING_TOKENS);
    return this.reasoningTokens > given;
  }

  /** Remembers the parameters that a refusal names. Returns whether there were any. */
  drop(sent: Parameters, refusal: string): boolean {
    // This names the token limit, but it is the prompt that is too long.
    if (/context (length|size|window)/i.test(refusal)) return false;
    const optional = Object.keys(sent).filter((name) => name !== "messages");
    const { breakpoint } = this.#takes;
    if (breakpoint && JSON.stringify(sent.messages).includes(`"${breakpoint}":`)) optional.push(breakpoint);
    // A message may mention others, as in "`temperature` is not supported with `reasoning_effort`".
    const blamed = /"param"\s*:\s*"(\w+)"/.exec(refusal)?.[1];
    const named =
      blamed && optional.includes(blamed) && blamed !== "tool_choice"
        ? [blamed]
        : optional.filter((name) => new RegExp(`\\b(${ALIASES[name] ?? name})\\b`, "i").test(refusal));
    this.#refuse(named, "The server refused it");
    return named.length > 0;
  }

  /** For a model that cannot stop thinking, whose thoughts a grammar would shape. Returns whether one was sent. */
  dropGrammar(sent: Parameters): boolean {
    const named = GRAMMAR_PARAMETERS.filter((name) => name in sent);
    this.#refuse(named, "The model cannot stop thinking");
    return named.length > 0;
  }

  /** Each is given once. */
  takeWarnings(): NonNullable<ModelReply["warnings"]> {
    return this.#warnings.splice(0);
  }

  #refuse(names: readonly string[], why: string): void {
    const fresh = names.filter((name) => !this.#refused.has(name));
    if (fresh.some((name) => GRAMMAR_PARAMETERS.includes(name))) {
      const message = `The grammar is no longer sent. ${why}. STEPLINE_GRAMMAR=off saves the wasted request.`;
      this.#warnings.push({ code: "grammar_dropped", message });
    }
    if (fresh.includes("reasoning_effort") && this.#options.effort) {
      const message = `The server refused STEPLINE_REASONING=${this.#options.effort}, so the model reasons as it does by default.`;
      this.#warnings.push({ code: "reasoning_dropped", message });
    }
    for (const name of fresh) this.#refused.add(name);
  }

  #grammar(grammar: Grammar): Parameters {
    const { gbnf } = this.#takes;
    // GBNF binds from the first token, which leaves a model no way to think.
    const mode = this.#options.grammar ?? (gbnf && (this.#options.effort ?? "none") === "none" ? "gbnf" : "off");
    if (mode === "gbnf") {
      return {
        grammar: gbnf === "structured_outputs" ? undefined : grammar.gbnf,
        structured_outputs: gbnf === "grammar" ? undefined : { grammar: grammar.gbnf },
      };
    }
    if (mode === "off" || this.#refused.has("tools")) return {};
    const format = { type: "grammar", grammar: { syntax: "lark", definition: grammar.lark } };
    return {
      tools: [{ type: "custom", custom: { name: PROGRAM_TOOL, description: "Runs the program.", format } }],
      tool_choice: { type: "custom", custom: { name: PROGRAM_TOOL } },
    };
  }
}

/** The messages after which a cache should be written: those marked, or else the opening system message. */
export function prefixEnds(messages: readonly Message[]): Message[] {
  const marked = messages.filter(({ endsPrefix }) => endsPrefix).slice(0, MAX_BREAKPOINTS);
  return marked.length > 0 ? marked : messages.slice(0, 1).filter(({ role }) => role === "system");
}

function chatMessages(messages: readonly Message[], breakpoint: Capabilities["breakpoint"]): object[] {
  const ends = prefixEnds(messages);
  return messages.map((message) => {
    const { role, content, images = [] } = message;
    const mark = breakpoint && ends.includes(message) ? { [breakpoint]: BREAKPOINTS[breakpoint] } : undefined;
    if (images.length === 0 && !mark) return { role, content };
    if (images.length > 0 && role !== "user") throw new TypeError("Only a user's message can have images.");
    const parts = images.map(({ mediaType, bytes }) => ({
      type: "image_url",
      image_url: { url: `data:${mediaType};base64,${Buffer.from(bytes).toString("base64")}` },
    }));
    return { role, content: [...parts, { type: "text", text: content, ...mark }] };
  });
}

export const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;
export type Effort = (typeof EFFORTS)[number];

/** An entry of a server's `/models`. */
export interface ListedModel {
  readonly id: string;
  readonly owner?: string;
  readonly alwaysReasons?: boolean;
}

/** What one model takes on one server. */
export interface Capabilities {
  readonly tokenLimit: "max_tokens" | "max_completion_tokens";
  /** The least `reasoning_effort` that it accepts. Without it, none is sent unless the user asks. */
  readonly leastEffort?: Effort;
  /** Whether it may reason unasked, and count that against the token limit. */
  readonly reasonsUnasked?: boolean;
  readonly temperature: "always" | "unless reasoning" | "never";
  /** The parameter that takes GBNF. */
  readonly gbnf?: "grammar" | "structured_outputs";
  /** Whether thinking is also a switch of the model's chat template. */
  readonly templateSwitch?: boolean;
  /** The field of a content part that marks a cache breakpoint. */
  readonly breakpoint?: "prompt_cache_breakpoint" | "cache_control";
  /** Whether a JSON schema must be strict, and free of bounds such as `maxItems`. */
  readonly plainSchemas?: boolean;
}

export interface ServerKind {
  /** Tells a hosted service by its address. */
  readonly host?: RegExp;
  /** Tells a server at any address, by the `owned_by` of its models. */
  readonly owner?: RegExp;
  readonly defaultModel?: string;
  /** Whether `capabilities` needs the model's entry in `/models`. */
  readonly readsList?: boolean;
  readonly capabilities: (model: ListedModel) => Capabilities;
}

/** The named successor of gpt-5-mini, and the most capable of OpenAI's models whose reasoning can be turned off. */
export const DEFAULT_HOSTED = "gpt-6.1-terra";

const COMMON: Capabilities = { tokenLimit: "max_tokens", temperature: "always" };
const LOCAL: Capabilities = { ...COMMON, leastEffort: "none" };

function openAi({ id }: ListedModel): Capabilities {
  const version = Number(/gpt-(\d(?:\.\d)?)/i.exec(id)?.[1]);
  const tokenLimit = "max_completion_tokens";
  if (version < 5) return { tokenLimit, temperature: "always" };
  // An Azure deployment may have any name, so it gets only what every model takes.
  if (!version || /-(pro|chat)\b/i.test(id)) return { tokenLimit, temperature: "never", reasonsUnasked: true };
  const canStop = version >= 5.6 ? /terra|luna/i.test(id) : version > 5 && !/codex/i.test(id);
  const breakpoint = version >= 5.6 ? "prompt_cache_breakpoint" : undefined;
  return { tokenLimit, temperature: "unless reasoning", leastEffort: canStop ? "none" : "low", breakpoint };
}

/** All that differs between servers. Whatever else one refuses, `ChatParameters` drops. */
const SERVERS = {
  openai: {
    host: /(^|\.)api\.openai\.com$/,
    owner: /^(openai|openai-internal|system)$/,
    defaultModel: DEFAULT_HOSTED,
    capabilities: openAi,
  },
  azure: { host: /\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)$/, capabilities: openAi },
  openRouter: {
    host: /(^|\.)openrouter\.ai$/,
    readsList: true,
    capabilities: ({ id, alwaysReasons }) => ({
      ...COMMON,
      leastEffort: alwaysReasons ? "low" : "none",
      temperature: "unless reasoning",
      breakpoint: "cache_control",
      plainSchemas: id.startsWith("anthropic/"),
    }),
  },
  gemini: {
    host: /^generativelanguage\.googleapis\.com$/,
    capabilities: ({ id }) => ({
      ...COMMON,
      leastEffort: /gemini-2\.\d-flash/.test(id) ? "none" : id.includes("gemini") ? "low" : undefined,
      temperature: "unless reasoning",
    }),
  },
  anthropic: {
    host: /^api\.anthropic\.com$/,
    capabilities: () => ({ ...COMMON, temperature: "never", reasonsUnasked: true, plainSchemas: true }),
  },
  ollama: { owner: /^library$/, capabilities: () => LOCAL },
  lmStudio: { owner: /^organization_owner$/, capabilities: () => LOCAL },
  vllm: { owner: /^vllm$/, capabilities: () => ({ ...LOCAL, gbnf: "structured_outputs", templateSwitch: true }) },
  llamaServer: {
    owner: /^llama(cpp|-swap)$/,
    capabilities: () => ({ ...LOCAL, gbnf: "grammar", templateSwitch: true }),
  },
} satisfies Record<string, ServerKind>;

const KINDS: readonly ServerKind[] = Object.values(SERVERS);
const OTHER: ServerKind = { capabilities: () => COMMON };

export function serverAt(host: string): ServerKind | undefined {
  return KINDS.find((kind) => kind.host?.test(host));
}

/** A gateway that only borrows OpenAI's name for its owners is told apart by the names of its models. */
export function serverListing(models: readonly ListedModel[]): ServerKind {
  const kind = KINDS.find((each) => models.some(({ owner = "" }) => each.owner?.test(owner))) ?? OTHER;
  return kind === SERVERS.openai && !models.some(({ id }) => /^gpt-\d/.test(id)) ? OTHER : kind;
}

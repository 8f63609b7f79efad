import { homedir } from "node:os";
import { basename, join } from "node:path";
import { OptionsError } from "../../runtime/errors.ts";
import type { Embedder, Model } from "../../runtime/model/model.ts";
import { once } from "../../runtime/once.ts";
import { baseUrlSetting, type Settings } from "../settings.ts";
import type { ModelFile, OnDownload } from "./model-file.ts";
import type { ModelServer } from "./model-server.ts";
import { DEFAULT_HOSTED, EFFORTS } from "./servers.ts";

const EMBEDDED_CONTEXT_TOKENS = 8_192;
export const MODEL_SETUP =
  "Set OPENAI_API_KEY, or OPENAI_BASE_URL to any Chat Completions server, or STEPLINE_MODEL to a GGUF file or an hf: URI.";

const DEFAULT_EMBEDDED = "hf:unsloth/Qwen3-4B-Instruct-2507-GGUF/Qwen3-4B-Instruct-2507-Q4_K_M.gguf";
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const GRAMMAR_MODES = ["gbnf", "lark", "off"] as const;

export interface ModelDefaults {
  /** Whether to fall back on the default embedded model, which may mean a download. */
  readonly embedded: boolean;
  readonly onDownload?: OnDownload;
  /** Whether the embedded model may keep its state after the prompt's prefix on disk, for the next command. */
  readonly savesPrefix?: boolean;
  /** Whether a server on this machine gets as long as the embedded model. */
  readonly waitsForLocalServer?: boolean;
}

export function serverOf(settings: Settings): ModelServer | undefined {
  const baseUrl = baseUrlSetting(settings, "OPENAI_BASE_URL");
  const apiKey = settings.OPENAI_API_KEY;
  return baseUrl || apiKey ? { baseUrl, apiKey } : undefined;
}

/** The file of the embedded model, unless the settings choose a server. */
export function embeddedFile(settings: Settings): ModelFile | undefined {
  // Servers often name their models after files, so an address always means the server.
  if (settings.OPENAI_BASE_URL) return undefined;
  const source = settings.STEPLINE_MODEL ?? (settings.OPENAI_API_KEY ? "" : DEFAULT_EMBEDDED);
  if (!/^hf:|\.gguf$/i.test(source)) return undefined;
  return { source, folder: join(homeFolder(settings), "models"), hub: baseUrlSetting(settings, "HF_ENDPOINT") };
}

/** Whether a run should wait long: the model may have to be downloaded, or run on whatever processor there is. */
export function isSlowModel(settings: Settings, { waitsForLocalServer }: ModelDefaults): boolean {
  const address = waitsForLocalServer && baseUrlSetting(settings, "OPENAI_BASE_URL");
  return address ? LOOPBACK.test(new URL(address).hostname) : embeddedFile(settings) !== undefined;
}

/** Nothing is imported, downloaded or loaded until the model's first call. */
export function modelFromSettings(settings: Settings, defaults: ModelDefaults): Model | undefined {
  const grammar = choiceSetting(settings, "STEPLINE_GRAMMAR", GRAMMAR_MODES);
  const effort = choiceSetting(settings, "STEPLINE_REASONING", EFFORTS);
  const contextTokens = wholeNumberSetting(settings, "STEPLINE_CONTEXT_TOKENS");

  const file = embeddedFile(settings);
  if (file) {
    if (!defaults.embedded && !settings.STEPLINE_MODEL) return undefined;
    const options = {
      file,
      onDownload: defaults.onDownload,
      prefixFolder: defaults.savesPrefix ? join(homeFolder(settings), "prefixes") : undefined,
      useGrammar: grammar !== "off",
      threads: wholeNumberSetting(settings, "STEPLINE_THREADS"),
      contextTokens: contextTokens ?? EMBEDDED_CONTEXT_TOKENS,
    };
    const name = basename(file.source);
    const model = lazyModel(name, async () => new (await import("./embedded-model.ts")).EmbeddedModel(name, options));
    return Object.assign(model, { contextTokens: options.contextTokens, continuesReplies: options.useGrammar });
  }
  const server = serverOf(settings);
  if (!server) {
    const fault =
      "STEPLINE_MODEL is neither a .gguf file nor an hf: URI, and no server is set for it to name a model of.";
    throw new OptionsError(`${fault} ${MODEL_SETUP}`);
  }
  const name = settings.STEPLINE_MODEL ?? (server.baseUrl ? undefined : DEFAULT_HOSTED);
  const create = async (): Promise<Model> =>
    new (await import("./chat-model.ts")).ChatModel(name, server, { grammar, effort });
  return Object.assign(lazyModel(name ?? "default", create), { acceptsImages: true, contextTokens });
}

export function embedderFromSettings(settings: Settings): Embedder | undefined {
  const name = settings.STEPLINE_EMBEDDING_MODEL;
  if (!name) return undefined;
  const server = serverOf(settings);
  if (!server) throw new OptionsError("STEPLINE_EMBEDDING_MODEL needs OPENAI_BASE_URL or OPENAI_API_KEY.");
  const load = once(async () => (await import("./server-embedder.ts")).serverEmbedder(name, server));
  return { embed: async (texts, signal) => (await load()).embed(texts, signal) };
}

function choiceSetting<T extends string>(settings: Settings, name: string, choices: readonly T[]): T | undefined {
  const chosen = choices.find((choice) => choice === settings[name]?.toLowerCase());
  if (settings[name] && !chosen) throw new OptionsError(`${name} must be one of ${choices.join(", ")}.`);
  return chosen;
}

function wholeNumberSetting(settings: Settings, name: string): number | undefined {
  const text = settings[name];
  if (text === undefined) return undefined;
  if (!/^[1-9]\d{0,6}$/.test(text)) throw new OptionsError(`${name} must be a whole number above 0.`);
  return Number(text);
}

function lazyModel(name: string, create: () => Promise<Model>): Model {
  let model: Promise<Model> | undefined;
  let loaded: Model | undefined;
  return {
    get name() {
      return loaded?.name ?? name;
    },
    get download() {
      return loaded?.download;
    },
    async generate(request) {
      model ??= create();
      loaded = await model;
      return loaded.generate(request);
    },
    close: async () => (await model)?.close?.(),
  };
}

export function homeFolder(settings: Settings): string {
  return settings.STEPLINE_HOME ?? join(homedir(), ".stepline");
}

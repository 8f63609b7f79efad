import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { messageOf, StepError } from "../../runtime/errors.ts";

export interface ModelFile {
  /** A path, or an `hf:` URI. */
  readonly source: string;
  /** Where downloads are kept. */
  readonly folder: string;
  /** A mirror of Hugging Face. */
  readonly hub: string | undefined;
}

export type OnDownload = (progress: { name: string; downloaded: number; total: number }) => void;

const INSTEAD = "Or set OPENAI_API_KEY, or OPENAI_BASE_URL to any Chat Completions server.";

export function unusable(problem: string): StepError {
  return new StepError(`${problem} ${INSTEAD}`, { code: "missing_setting" });
}

export async function importLlama(): Promise<typeof import("node-llama-cpp")> {
  try {
    return await import("node-llama-cpp");
  } catch (error) {
    if ((error as { code?: string }).code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw unusable("The embedded model needs one more package. Run: npm install --save-exact node-llama-cpp@3.21.1\n");
  }
}

const isRemote = (source: string): boolean => /^(hf|https?):/i.test(source);

/** Whether the first model call would start a download. */
export async function needsDownload({ source, folder }: ModelFile): Promise<boolean> {
  if (!isRemote(source)) return false;
  const { resolveModelFile } = await importLlama();
  return resolveModelFile(source, { directory: folder, download: false, cli: false }).then(
    () => false,
    () => true,
  );
}

/** The model's path on this machine, after a download if it is not here yet. A broken download resumes. */
export async function fetchModelFile(
  { source, folder, hub }: ModelFile,
  signal: AbortSignal,
  onDownload?: OnDownload,
): Promise<string> {
  if (!isRemote(source)) {
    if (existsSync(source)) return resolve(source);
    throw unusable(`STEPLINE_MODEL names ${source}, and there is no such file.`);
  }
  const { resolveModelFile } = await importLlama();
  const name = basename(source);
  try {
    return await resolveModelFile(source, {
      directory: folder,
      cli: false,
      signal,
      deleteTempFileOnCancel: false,
      endpoints: hub ? { huggingFace: `${hub}/` } : undefined,
      onProgress: ({ downloadedSize, totalSize }) =>
        onDownload?.({ name, downloaded: downloadedSize, total: totalSize }),
    });
  } catch (error) {
    const reason = error instanceof Error && error.cause instanceof Error ? error.cause : error;
    const status = /status code:? (\d{3})/i.exec(messageOf(reason))?.[1];
    const [why] = status ? [`HTTP ${status}`] : messageOf(reason).split("\n");
    const lines = [
      `The model ${name} could not be downloaded (${why}).`,
      "To use a hosted model, set OPENAI_API_KEY. To use a server such as Ollama, set OPENAI_BASE_URL.",
      "To stay offline, set STEPLINE_MODEL to the path of a GGUF file.",
    ];
    throw new StepError(lines.join("\n"), { code: "missing_setting" });
  }
}

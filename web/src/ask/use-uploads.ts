import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { type Client, type ReadOptions, RequestError, type SheetReport } from "stepline/client";
import { START_VARIABLES } from "../../../src/runtime/executing/start-variables.ts";
import type { Page } from "../../../src/server/page.ts";

export interface Upload {
  /** The variable that programs know it by. */
  readonly name: string;
  readonly file: File;
  /** False for a file that a step opens, such as a photo. */
  readonly isTable: boolean;
  readonly reading: ReadOptions;
  readonly isReading: boolean;
  /** While it is read again, these are still the earlier ones. */
  readonly sheets?: readonly SheetReport[];
  /** All of a workbook's sheets, also when one is chosen. */
  readonly sheetNames?: readonly string[];
  readonly error?: RequestError;
}

export interface Uploads {
  readonly all: readonly Upload[];
  /** Those that the server could read, by name. */
  readonly files: Readonly<Record<string, File>>;
  readonly readings: Readonly<Record<string, ReadOptions>>;
  readonly headers: Readonly<Record<string, readonly string[]>>;
  readonly isReading: boolean;
  readonly previewed: Upload | undefined;
  /** A file of the same name is replaced. */
  add(files: Iterable<File>): void;
  setReading(upload: Upload, reading: ReadOptions): void;
  remove(name: string): void;
  preview(name: string | undefined): void;
}

const MAX_MB = 50;

/** `sales 2025.csv` gives `SALES_2025`. */
function nameFor(file: File, taken: readonly string[], given?: string): string {
  const words = file.name
    .replace(/\.[^.]*$/, "")
    .normalize("NFKC")
    .toUpperCase()
    .match(/[\p{L}\p{N}]+/gu) ?? ["T"];
  const stem = given ?? [...words.join("_").replace(/^(?=\p{N})/u, "T_")].slice(0, 40).join("");
  let name = stem;
  for (let count = 2; [...START_VARIABLES, "PLACES", ...taken].includes(name); count++) name = `${stem}_${count}`;
  return name;
}

/** A browser refuses to read a file that has changed on disk since it was chosen, so its bytes are kept. */
async function copyOf(file: File): Promise<File> {
  if (file.size > MAX_MB * 2 ** 20) throw new RequestError("too_large", `A file may have at most ${MAX_MB} MB.`, 413);
  return new File([await file.arrayBuffer()], file.name);
}

export function useUploads(client: Client, opens: Page["opens"] = []): Uploads {
  const [all, setAll] = useState<readonly Upload[]>([]);
  const [previewed, preview] = useState<string>();

  async function read(given: Upload, bytes: Promise<File> | File = given.file): Promise<void> {
    const upload = { ...given, isReading: true };
    setAll((uploads) =>
      uploads.some(({ name }) => name === upload.name)
        ? uploads.map((other) => (other.name === upload.name ? upload : other))
        : [...uploads, upload],
    );
    let { file } = upload;
    let outcome: Partial<Upload>;
    try {
      file = await bytes;
      // A check opens the files as a run would, and runs nothing.
      if (!upload.isTable) await client.check("", { files: { [upload.name]: file } });
      const sheets = upload.isTable ? await client.describe(file, upload.reading) : [];
      const sheetNames = upload.reading.sheet ? upload.sheetNames : sheets.map(({ name }) => name);
      outcome = { sheets, sheetNames, error: undefined };
    } catch (reason) {
      const error = reason instanceof RequestError ? reason : new RequestError("unreadable", String(reason), 400);
      outcome = { sheets: undefined, error };
    }
    // A later reading of the same file has the last word.
    setAll((uploads) =>
      uploads.map((other) => (other === upload ? { ...upload, ...outcome, file, isReading: false } : other)),
    );
  }

  // A file that was dropped before the key was given is read once there is one.
  const readRefused = useEffectEvent(() => {
    for (const upload of all) if (upload.error?.status === 401) read(upload);
  });
  useEffect(() => readRefused(), [client]);

  const readable = useMemo(() => {
    const good = all.filter(({ sheets }) => sheets);
    const byName = <T>(of: (upload: Upload) => T): Record<string, T> =>
      Object.fromEntries(good.map((upload) => [upload.name, of(upload)]));
    return {
      files: byName(({ file }) => file),
      readings: byName(({ reading }) => reading),
      headers: byName(({ sheets }) => sheets?.[0]?.columns.map(({ header }) => header) ?? []),
    };
  }, [all]);

  return {
    all,
    ...readable,
    isReading: all.some(({ isReading }) => isReading),
    previewed: all.find(({ name }) => name === previewed),
    add(files) {
      const names: string[] = [];
      for (const file of files) {
        const earlier = all.find((upload) => upload.file.name === file.name);
        const kind = opens.find(({ extensions }) => extensions.some((end) => file.name.toLowerCase().endsWith(end)));
        const name = earlier?.name ?? nameFor(file, [...all.map((upload) => upload.name), ...names], kind?.variable);
        names.push(name);
        read(
          {
            name,
            file,
            isTable: !kind,
            reading: earlier?.reading ?? {},
            sheetNames: earlier?.sheetNames,
            isReading: true,
          },
          copyOf(file),
        );
      }
      preview(names[0]);
    },
    setReading: (upload, reading) => void read({ ...upload, reading }),
    remove(name) {
      setAll((uploads) => uploads.filter((upload) => upload.name !== name));
      preview(undefined);
    },
    preview,
  };
}

import { HttpError } from "./middleware/http-error.ts";

export const MAX_JSON_MB = 10;
export const MAX_UPLOAD_MB = 50;
/** A Result holds each row twice, in `value` and in `geojson`, and may come from the largest upload. */
export const MAX_EXPORT_MB = 200;
const MAX_FILES = 20;
const MAX_FIELDS = 100;
/** The reader has the same limit for one workbook, which a form could otherwise multiply. */
export const MAX_UNZIPPED_MB = 128;

/** Counts before the form is parsed, which takes time for each field and blocks other requests. */
export function checkFieldCount(count: number): void {
  if (count > MAX_FIELDS) throw new HttpError(413, "too_large", `A form may have at most ${MAX_FIELDS} fields.`);
}

/** A form's larger size limit is for its files, not its text fields. */
export function checkTextSize(texts: readonly Uint8Array[]): void {
  if (texts.reduce((bytes, text) => bytes + text.length, 0) > MAX_JSON_MB * 2 ** 20)
    throw new HttpError(413, "too_large", `Apart from its files, a form may have at most ${MAX_JSON_MB} MB.`);
}

export function checkFileCount(count: number): void {
  if (count > MAX_FILES) throw new HttpError(413, "too_large", `A form may have at most ${MAX_FILES} files.`);
}

/** Goes by the sizes that the archives declare, past which the reader never inflates them. */
export async function checkUnzipped(files: readonly Uint8Array[]): Promise<void> {
  const archives = files.filter(([first, second]) => first === 0x50 && second === 0x4b);
  if (archives.length === 0) return;
  const { unzipSync } = await import("fflate");
  let bytes = 0;
  const count = ({ originalSize }: { originalSize: number }): boolean => {
    bytes += originalSize;
    return false;
  };
  for (const archive of archives) {
    try {
      unzipSync(archive, { filter: count });
    } catch {
      // It is damaged, or text that starts with PK, and the reader will tell which.
    }
  }
  if (bytes > MAX_UNZIPPED_MB * 2 ** 20)
    throw new HttpError(413, "too_large", `Once unzipped, the files are larger than ${MAX_UNZIPPED_MB} MB.`);
}

/** Whether this is an inline raster image, which a page can show without fetching or running anything. */
export function isPicture(url: unknown): url is string {
  return typeof url === "string" && /^data:image\/(?:jpeg|png|webp);base64,[A-Za-z0-9+/]+=*$/.test(url);
}

/** The thumbnail of a value such as an image, as a Result carries it. */
export function thumbnailOf(value: unknown): string | undefined {
  const { preview } = Object(value);
  return isPicture(preview) ? preview : undefined;
}

/** The last picture that a run showed, which is the one that bears on its answer. */
export function lastPicture(steps: readonly { readonly picture?: string }[]): string | undefined {
  return steps.findLast(({ picture }) => picture)?.picture;
}

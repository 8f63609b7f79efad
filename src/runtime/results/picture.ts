/** Whether this is an inline raster image, which a page can show without fetching or running anything. */
export function isPicture(url: unknown): url is string {
  return typeof url === "string" && /^data:image\/(?:jpeg|png|webp);base64,[A-Za-z0-9+/]+=*$/.test(url);
}

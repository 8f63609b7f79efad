import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { OptionsError } from "../../runtime/errors.ts";
import { checkBytes, checkSize } from "./limits.ts";

const isXml = (name: string): boolean => /\.(xml|rels)$/i.test(name);
const LINK = /<(?:\w+:)?hyperlink\s[^<>]*>/g;
const ROW_OR_CELL = /<(?:\w+:)?(?:table-row|(?:covered-)?table-cell)(?=[\s/>])[^<>]*>/g;

/** An ods file says "this cell, a million times" in a few bytes, and SheetJS makes every one. */
function checkRepeats(xml: string): void {
  let [rows, cells] = [1, 0];
  for (const [tag] of xml.matchAll(ROW_OR_CELL)) {
    const times = Number(/-repeated\s*=\s*["']([^"']*)/.exec(tag)?.[1]) || 1;
    if (/^<[\w:]*table-row/.test(tag)) rows = times;
    else if (!tag.endsWith("/>") || /value|formula/.test(tag)) cells += Math.abs(rows * times);
  }
  checkSize(cells, 1);
}

/** Unzips within the size limit, and packs what it got again, so that SheetJS inflates no more than that. */
export function boundedArchive(bytes: Uint8Array): { archive: Uint8Array; format: "xlsx" | "ods" } {
  let size = 0;
  unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (isXml(name)) size += originalSize;
      return false;
    },
  });
  checkBytes(size, "workbook, once unzipped,");
  const files = unzipSync(bytes, { filter: ({ name }) => isXml(name) });
  const content = files["content.xml"];
  if (content) checkRepeats(strFromU8(content));
  else if (!Object.keys(files).some((name) => /(^|[/\\])workbook\w*\.xml$/i.test(name)))
    throw new OptionsError("This is a zip archive, but no xlsx workbook. Unzip it, or save it as xlsx or CSV.");
  for (const [name, file] of Object.entries(files)) {
    // SheetJS makes a cell for each address that a link covers, which may be the whole sheet.
    const hasLinks = Buffer.from(file.buffer, file.byteOffset, file.length).includes("hyperlink");
    if (hasLinks) files[name] = strToU8(strFromU8(file).replace(LINK, ""));
  }
  return { archive: zipSync(files, { level: 0 }), format: content ? "ods" : "xlsx" };
}

import { foldName } from "../../text/fold.ts";

/** Whether an address names an area. 東京都 does not name 京都. */
export function namesArea(address: string, area: string): boolean {
  const [text, wanted] = [foldName(address), foldName(area)];
  return (wanted.startsWith("京都") ? text.replaceAll("東京都", "") : text).includes(wanted);
}

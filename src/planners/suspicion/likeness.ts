import { foldAccents, foldCase } from "../../text/fold.ts";

const LONGEST_CODE = 3;
const SHORTEST_MISSPELT = 5;
const SCRIPTS = [/\p{Script=Latin}/u, /\p{Script=Han}/u, /[\p{Script=Hiragana}\p{Script=Katakana}]/u, /\p{L}/u];
const FLAG = /^(?:[01tfyn]|yes|no|true|false)$/;

/** Without case, width, Latin accents, spaces and punctuation. */
function bare(text: string): string {
  return foldAccents(text).replace(/[^\p{L}\p{N}]/gu, "");
}

function numbersIn(text: string): string {
  return (foldCase(text).match(/\d+/g) ?? []).map((digits) => digits.replace(/^0+/, "")).join(" ");
}

function isOneEditApart(a: string, b: string): boolean {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const [restA, restB] = [a.slice(same), b.slice(same)];
  return restA.slice(1) === restB.slice(1) || restA.slice(1) === restB || restA === restB.slice(1);
}

/** As `F` is for "female", and `JPN` for "Japan". */
function isCodeFor(code: string, word: string): boolean {
  return /^[A-Z]+$/.test(code) && code.length <= LONGEST_CODE && new RegExp(`^${[...code].join(".*")}`, "i").test(word);
}

/** Whether a cell could be another way of writing the text. */
export function isAlike(text: string, cell: string): boolean {
  const [wanted, held] = [bare(text), bare(cell)];
  if (wanted === "" || held === "") return false;
  if (wanted === held || (FLAG.test(wanted) && FLAG.test(held) && wanted.length !== held.length)) return true;
  // A-102 is not a misspelt A-103, but 42 may be 0042.
  if (/\d/.test(wanted)) {
    const [letters, heldLetters] = [wanted.replace(/\d/g, ""), held.replace(/\d/g, "")];
    return numbersIn(text) === numbersIn(cell) && (letters.includes(heldLetters) || heldLetters.includes(letters));
  }
  const [shorter, longer] = wanted.length < held.length ? [wanted, held] : [held, wanted];
  if (shorter.length >= (/^[a-z]/.test(shorter) ? 3 : 2) && longer.includes(shorter)) return true;
  if (shorter.length >= SHORTEST_MISSPELT && isOneEditApart(wanted, held)) return true;
  return isCodeFor(cell, wanted) || isCodeFor(text, held);
}

function scriptsOf(text: string): number[] {
  return [...foldCase(text)]
    .map((letter) => SCRIPTS.findIndex((script) => script.test(letter)))
    .filter((at) => at >= 0);
}

/** Whether most cells are written in other letters than the text, as 東京都 is for Tokyo, so that it may be a translation. */
export function isInOtherScript(text: string, cells: readonly string[]): boolean {
  const own = new Set(scriptsOf(text));
  const written = cells.map(scriptsOf).filter((scripts) => scripts.length > 0);
  const sharing = written.filter((scripts) => scripts.some((script) => own.has(script)));
  return own.size > 0 && sharing.length * 5 < written.length;
}

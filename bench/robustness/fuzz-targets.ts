import assert from "node:assert/strict";
import { parseProgram } from "../../src/parser/parse.ts";
import { printProgram } from "../../src/parser/print.ts";
import { cleanReply } from "../../src/planners/clean-reply.ts";
import { findDate, readMoment } from "../../src/tables/cells/read-date.ts";
import { readInlineTable } from "../../src/tables/files/inline-table.ts";
import { findNumber, readNumber } from "../../src/text/amount.ts";
import { READERS } from "./fuzz-readers.ts";

export interface Target {
  /** Good inputs, to be damaged. */
  readonly seeds: readonly string[];
  /** What is put into them, and repeated. */
  readonly pieces: readonly string[];
  /** Throws when something that must hold for any text does not. */
  readonly check: (text: string) => void | Promise<void>;
}

const PROGRAMS = [
  'PAGES=SEARCH_GOOGLE_WEB(query="花火 {TO}", max=3)\nA=CRAWLER(pages=PAGES, fields=["date", \'fee\'])',
  "A=EVAL(expr=-B.total[0] * (2.5 + len(C)) if not D and 1 in [1, None] else 1e3 % 7)",
  'A=SQL(query="""SELECT \\d{4}, \'%{X}%\'\nFROM t""", only_if=B >= 2 xor True) # note',
  "場所=GEOCODE（query=“道後温泉（本館）”, to=「松山」）;B=RESULT(var=場所)",
];
const CODE = [
  ..."()[]{}\"'\\,=.-+*/%<>!#;:`_ \n\r\t（）＝“”「」Aa19",
  ...['"""', "'''", " if ", " else ", " not ", " and ", " in ", "**", "//", "None", "len(", "A=B(", "\\u", "\\n", "e9"],
];
const MARKUP = ["```", "\n```\n", "<think>", "</think>", "1. ", "Program:", "Question:", "if ", "or ", "A=B(x)"];

const callsIn = (text: string) => parseProgram(text).statements.filter((statement) => statement.kind === "call");

function checkParser(text: string): void {
  const { statements, diagnostics } = parseProgram(text);
  for (const { line, column } of diagnostics) assert(line >= 1 && column >= 1, "a diagnostic has no position");
  assert(statements.filter(({ kind }) => kind === "broken").length <= diagnostics.length, "a line broke in silence");
  const printed = printProgram(statements.filter((statement) => statement.kind === "call"));
  assert(printProgram(callsIn(printed)) === printed, "a printed program reads back as another");
}

function checkCleaner(text: string): void {
  // Bold marks may go from the middle of a line.
  const plain = text.replaceAll("*", "");
  for (const line of new Set(cleanReply(text).replaceAll("*", "").split("\n")))
    assert(plain.includes(line), "a line was made up");
}

function checkCells(text: string): void {
  for (const number of [readNumber(text), findNumber(text)])
    assert(number === undefined || Number.isFinite(number), "a number is not finite");
  for (const date of [readMoment(text), readMoment(text, "dmy"), readMoment(text, "mdy"), findDate(text)])
    assert(!date || new Date(date.slice(0, 10)).toISOString().startsWith(date.slice(0, 10)), "a date does not exist");
  const rows = text.split("|", 200).map((cell, index) => [`row ${index}`, cell]);
  readInlineTable({ header: ["name", "value"], rows });
}

export const TARGETS: Readonly<Record<string, Target>> = {
  ...READERS,
  parser: { seeds: PROGRAMS, pieces: CODE, check: checkParser },
  cleaner: {
    seeds: PROGRAMS.flatMap((program) => [`Here it is:\n\`\`\`python\n${program}\n\`\`\``, `**Step 1:** ${program}`]),
    pieces: [...CODE, ...MARKUP],
    check: checkCleaner,
  },
  cells: {
    seeds: [
      ...["1,234.50|(1,200)|$3.5m", "1億2,000万円|▲12%|1.234,5 €", "3:52.27|1e10|12 ½", "9007199254740993|0042"],
      ...["2026-02-28T09:30:00|令和8年4月1日(水)", "31/01/24|Feb 29, 2024 1:05 pm", "3-5 March 2026|R6.2.29[a]"],
    ],
    pieces: [..."0129,.-+/: |eE%$¥()[]万千億年月日元R９'½\u00a0", "000", ",000", "Feb", "million", "e308", "th"],
    check: checkCells,
  },
};

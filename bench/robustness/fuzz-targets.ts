import assert from "node:assert/strict";
import { openIntervals } from "../../src/interpreters/geo/hours/opening-hours.ts";
import { parseProgram } from "../../src/parser/parse.ts";
import { printProgram } from "../../src/parser/print.ts";
import { scanSql } from "../../src/parser/sql-tokens.ts";
import { cleanReply } from "../../src/planners/clean-reply.ts";
import { StepError } from "../../src/runtime/errors.ts";
import { SqlText } from "../../src/runtime/sql.ts";
import { bind } from "../../src/sql/bind.ts";
import { DIALECTS } from "../../src/sql/dialects.ts";
import { tokenize } from "../../src/sql/lexer.ts";
import { ensureReadOnly } from "../../src/sql/read-only.ts";
import { tableReferences } from "../../src/sql/table-references.ts";
import { findDate, readMoment } from "../../src/tables/cells/read-date.ts";
import { readInlineTable } from "../../src/tables/files/inline-table.ts";
import { findNumber, readNumber } from "../../src/text/amount.ts";
import { READERS } from "./fuzz-readers.ts";

export interface Target {
  /** Good inputs, to be damaged. */
  readonly seeds: readonly string[];
  /** What is put into them, and repeated. */
  readonly pieces: readonly string[];
  /** Pieces replace as much as they put in, for a format that states its lengths. */
  readonly overwrites?: boolean;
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

const VALUE = "x'); DROP TABLE t --";

/** Each `§` is a variable. */
async function checkSql(text: string): Promise<void> {
  const sql = new SqlText(text.split("§").flatMap((part, at) => (at ? [{ name: "X", value: VALUE }, part] : part)));
  for (const dialect of DIALECTS) {
    assert(
      scanSql(text, dialect)
        .map((token) => token.text)
        .join("") === text,
      "the tokens are not the text",
    );
    try {
      const tokens = tokenize(sql, dialect);
      ensureReadOnly(tokens, dialect);
      tableReferences(tokens, dialect);
      const sent = (await bind(tokens, dialect)).sql;
      assert(!sent.includes("DROP TABLE"), "a value became SQL");
      assert(
        !scanSql(sent, dialect).some(({ text }) => /^(;$|--|\/\*)/.test(text)),
        "a comment or a second statement is sent",
      );
    } catch (error) {
      if (!(error instanceof StepError)) throw error;
    }
  }
}

const WEEK = { from: new Date("2027-07-15T15:00Z"), to: new Date("2027-07-22T15:00Z"), timezone: "Asia/Tokyo" };

async function checkHours(text: string): Promise<void> {
  const [hours, closed] = text.split("|");
  let last = +WEEK.from;
  for (const { start, end } of (await openIntervals({ hours, closed }, WEEK)) ?? []) {
    assert(last <= +start && start < end && end <= WEEK.to, "the openings are out of order, or outside the period");
    last = +end;
  }
}

export const TARGETS: Readonly<Record<string, Target>> = {
  ...READERS,
  parser: { seeds: PROGRAMS, pieces: CODE, check: checkParser },
  sql: {
    seeds: [
      'WITH a AS (SELECT "n", 1.5e3 FROM s.t WHERE n IN (§, 3)) SELECT * FROM a JOIN u ON a.n = u.n -- note',
      "SELECT 'it''s', E'\\n', $q$x$q$, `b` /* why */ FROM t WHERE name LIKE '%§%' AND at > TIMESTAMP '§' LIMIT 5;",
    ],
    pieces: [
      ..."'\"`\\$§#;()[],.-/*?:@ \n\r\0e1名",
      "--",
      "/*",
      "*/",
      "$$",
      "$a$",
      "'''",
      " AS ",
      " FROM ",
      " IN (",
      "SELECT ",
    ],
    check: checkSql,
  },
  hours: {
    seeds: [
      ...["Mo-Fr 11:00-14:00,17:00-02:00; Sa 10:00+; PH off", 'Apr-Sep Su[1] 08:00-sunset "ask"; Dec 29-Jan 3 off'],
      ...[
        "9:00～17:00（最終入場16:30）|月曜日（祝日の場合は翌日）、年末年始（12/29～1/3）",
        "平日 午前11時半～翌2時 土日祝 10時～22時(L.O.21:30)|第2・4水曜",
      ],
    ],
    pieces: [
      ..."01259:.-,;/()[]+| \n～、月火日祝時分半第翌休",
      "24:00",
      "24/7",
      "Mo",
      "PH",
      "off",
      "hours",
      '"',
      "week ",
      "毎週",
      "を除く",
      "午後",
    ],
    check: checkHours,
  },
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

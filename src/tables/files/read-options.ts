import { z } from "zod";

/** Each one settles something that is otherwise told from the file. */
export interface ReadOptions {
  /** Such as `shift_jis` or `windows-1252`. */
  readonly encoding?: string;
  /** One character, or `tab`. */
  readonly delimiter?: string;
  /** The header's row in the file, from 1. With 0 the file has no header. */
  readonly headerRow?: number;
  /** Only this sheet of a workbook. */
  readonly sheet?: string;
  /** How to read `01/02/2024`. */
  readonly dateOrder?: "dmy" | "mdy" | "ymd";
  /** The decimal mark, which says how to read `1.234`. */
  readonly decimal?: "." | ",";
  /** Keeps total rows as data. */
  readonly keepTotals?: boolean;
  /** What the table is about, such as its title. The model reads it as data, never as an instruction. */
  readonly caption?: string;
}

export const readOptionsSchema = z.object({
  encoding: z.string().min(1).max(40).optional(),
  delimiter: z
    .string()
    .regex(/^([^"\r\n]|tab|\\t)$/, "must be one character, or tab")
    .optional(),
  // A form's fields arrive as text.
  headerRow: z.union([z.int().min(0), z.string().regex(/^\d+$/).transform(Number)], "must be a row number").optional(),
  sheet: z.string().min(1).max(200).optional(),
  dateOrder: z.enum(["dmy", "mdy", "ymd"]).optional(),
  decimal: z.enum([".", ","]).optional(),
  caption: z.string().max(2_000).optional(),
  keepTotals: z.union([z.boolean(), z.stringbool()], "must be true or false").optional(),
});

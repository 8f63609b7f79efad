// Reading and writing SQL text.

export type { Source } from "../providers/sources/source.ts";
export { type NamedTables, SqlText } from "../runtime/sql.ts";
export { quoteName } from "../sql/dialects.ts";
export { MissingTable } from "../sql/faults.ts";
export { depthChange, isWord, joinTokens, nameOf, splitAtCommas, type Token, tokenize } from "../sql/lexer.ts";
export { MAX_ROWS_IN_MEMORY, ORDER } from "../tables/sql/protocol.ts";

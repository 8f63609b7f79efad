/** Words that DuckDB does not take as a bare column name, and `row_no`, which is every row's position. */
const RESERVED = new Set(
  `row_no all analyse analyze and anti any array as asc asof asymmetric at authorization binary both by case cast check
  collate collation column concurrently constraint create cross default deferrable desc describe distinct do else end
  except false fetch for foreign freeze from full glob group having ilike in initially inner intersect into is isnull
  join lambda lateral leading left like limit natural not notnull null offset on only or order outer overlaps pivot
  pivot_longer pivot_wider placing positional primary qualify references returning right select semi show similar some
  summarize symmetric table tablesample then to trailing true union unique unpack unpivot using variadic verbose when
  where window with`.split(/\s+/),
);

/** Most headers are handles already, and this test is many times quicker than making one. */
const PLAIN = /^[a-z](?:_?[a-z\d]){0,60}$/;

/** The name by which a program refers to a column without quoting it: `Gross (US$)` gives `gross_us`. */
export function handleOf(header: string): string {
  if (PLAIN.test(header) && !RESERVED.has(header)) return header;
  const plain = header
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{M}]+/gu, "_")
    .replace(/^_|_$/g, "");
  if (/^[\p{N}\p{M}]/u.test(plain)) return `c_${plain}`;
  return RESERVED.has(plain) ? `${plain}_` : plain;
}

/** One distinct handle for each header. An empty header is `column_N`, by position; repeats get `_2`, `_3`. */
export function handlesOf(headers: readonly string[]): string[] {
  const bases = headers.map((header, index) => handleOf(header) || `column_${index + 1}`);
  const taken = new Set(bases);
  if (taken.size === bases.length) return bases;
  const lastSuffix = new Map<string, number>();
  return bases.map((base) => {
    let suffix = lastSuffix.get(base);
    if (suffix === undefined) {
      lastSuffix.set(base, 1);
      return base;
    }
    do suffix++;
    while (taken.has(`${base}_${suffix}`));
    lastSuffix.set(base, suffix);
    taken.add(`${base}_${suffix}`);
    return `${base}_${suffix}`;
  });
}

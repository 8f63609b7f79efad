import type { Example } from "../../kit/steps.ts";

const ORDERS = ["Date", "Region", "Product", "Units", "Revenue"];
const SALES = ["日付", "支店", "品目", "金額"];
const FLATS = ["Address", "Area", "Rent"];

const lines = (...all: string[]): string => all.join("\n");

/** How each value of a column moved between two months. A value that is missing from one of them counts as 0 there. */
const movesBy = (column: string): string =>
  `SQL(query="SELECT ${column}, sum(if(month(date) = 5, revenue, 0)) AS may, sum(if(month(date) = 6, revenue, 0)) AS june, june - may AS change FROM SPAN GROUP BY 1 ORDER BY change")`;
const japaneseMovesBy = (column: string): string =>
  `SQL(query="SELECT ${column}, sum(if(year(日付) = 2024, 金額, 0)) AS 前期, sum(if(year(日付) = 2025, 金額, 0)) AS 今期, 今期 - 前期 AS 増減 FROM SALES GROUP BY 1 ORDER BY 増減 DESC")`;

export const CHART_EXAMPLES: readonly Example[] = [
  {
    question: "Plot monthly revenue for each region as a graph",
    tables: { ORDERS },
    program: lines(
      `MONTHS=SQL(query="SELECT strftime(date, '%Y-%m') AS month, region, sum(revenue) AS revenue FROM ORDERS GROUP BY ALL ORDER BY 1, 2")`,
      'LINES=CHART(table=MONTHS, x="month", y="revenue", color="region")',
      'DONE=RESULT(var=LINES, say="Here is monthly revenue by region, from {MONTHS[0].month} to {MONTHS[-1].month}.")',
    ),
  },
  {
    question: "品目別の金額を棒グラフにして",
    tables: { SALES },
    program: lines(
      'TOTALS=SQL(query="SELECT 品目, sum(金額) AS 合計 FROM SALES GROUP BY 1 ORDER BY 2 DESC")',
      'BARS=CHART(table=TOTALS, x="品目", y="合計", kind="bar")',
      'DONE=RESULT(var=BARS, say="最も多いのは{BARS[0].品目}の{BARS[0].合計}円です。{BARS}")',
    ),
  },
  {
    question: "Draw a scatter of rent against area: are they correlated?",
    tables: { FLATS },
    program: lines(
      'FIT=SQL(query="SELECT corr(rent, area) AS r FROM FLATS")',
      'DOTS=CHART(table=FLATS, x="area", y="rent", kind="scatter")',
      'DONE=RESULT(var=DOTS, say="Across {len(FLATS)} flats, the correlation between area and rent is {FIT[0].r:.2f}.")',
    ),
  },
  {
    question: "Why did revenue drop in June 2025? What drove the fall, and explains the change?",
    tables: { ORDERS },
    program: lines(
      `SPAN=SELECT_ROW(table=ORDERS, where="date >= '2025-05-01' AND date < '2025-07-01'")`,
      `REGIONS=${movesBy("region")}`,
      `PRODUCTS=${movesBy("product")}`,
      "MAIN=EVAL(expr=REGIONS if REGIONS[0].change <= PRODUCTS[0].change else PRODUCTS)",
      `BARS=CHART(table=MAIN, x="region" if REGIONS[0].change <= PRODUCTS[0].change else "product", y="change")`,
      `DONE=RESULT(var=BARS, say="Revenue went from {sum(MAIN.may)} in May to {sum(MAIN.june)} in June ({sum(MAIN.change) / sum(MAIN.may):+%}). By region, {REGIONS[0].region} did worst ({REGIONS[0].change:+}), and by product, {PRODUCTS[0].product} ({PRODUCTS[0].change:+}).")`,
    ),
  },
  {
    question: "2025年に売上が増えたのはなぜ？伸びた理由、増減の要因や原因は？",
    tables: { SALES },
    program: lines(
      `BRANCHES=${japaneseMovesBy("支店")}`,
      `ITEMS=${japaneseMovesBy("品目")}`,
      "MAIN=EVAL(expr=BRANCHES if BRANCHES[0].増減 >= ITEMS[0].増減 else ITEMS)",
      `BARS=CHART(table=MAIN, x="支店" if BRANCHES[0].増減 >= ITEMS[0].増減 else "品目", y="増減")`,
      `DONE=RESULT(var=BARS, say="売上は2024年の{sum(MAIN.前期)}円から{sum(MAIN.今期)}円になりました。支店別では{BRANCHES[0].支店}（{BRANCHES[0].増減:+}円）、品目別では{ITEMS[0].品目}（{ITEMS[0].増減:+}円）の寄与が最大です。")`,
    ),
  },
];

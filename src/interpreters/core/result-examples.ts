import type { Example } from "../../kit/steps.ts";

const STORES = ["Store", "Region", "Revenue", "Target"];
const SALES = ["日付", "支店", "品目", "金額"];
const PLAN = ["name", "arrive", "leave", "lat", "lng", "why"];

const lines = (...all: string[]): string => all.join("\n");

/** Each words its answer before any result is known, so whatever depends on one is a placeholder or a condition. */
export const RESULT_EXAMPLES: readonly Example[] = [
  {
    question: "What is the latitude of Lisbon?",
    program:
      'CITY=GEOCODE(query="Lisbon")\nLAT=RESULT(var=CITY[0].lat, say="{CITY[0].name} is at latitude {CITY[0].lat}.")',
  },
  {
    question: "熊本の経度を教えて",
    program: 'CITY=GEOCODE(query="熊本")\nLNG=RESULT(var=CITY[0].lng, say="{CITY[0].name}の経度は{CITY[0].lng}です。")',
  },
  {
    question: "Give me just the address at 59.91,10.75",
    program: 'SPOT=REVERSE_GEOCODE(at="59.91,10.75")\nADDRESS=RESULT(var=SPOT.address)',
  },
  {
    question: "How far is the nearest open bakery on foot?",
    program: lines(
      'SPOT=NEARBY(query="bakery", open_at="now", max=1)',
      'WAY=ROUTE(to=SPOT, mode="walk")',
      'DONE=RESULT(var=WAY, say="The nearest open bakery is **{SPOT[0].name}**, {WAY[0].distance_m} away: about {WAY[0].minutes} on foot.\\n[Open the route]({WAY[0].maps_url})")',
    ),
  },
  {
    question: "一番近い郵便局まで歩いて何分？",
    program: lines(
      'SPOT=NEARBY(query="郵便局", max=1)',
      'WAY=ROUTE(to=SPOT, mode="walk")',
      'DONE=RESULT(var=WAY, say="一番近い郵便局は**{SPOT[0].name}**で、歩いて約{WAY[0].minutes}（{WAY[0].distance_m}）です。")',
    ),
  },
  {
    question: "Which is quicker to walk to from here, the zoo or the aquarium?",
    program: lines(
      'ZOO=ROUTE(to="zoo", mode="walk")',
      'FISH=ROUTE(to="aquarium", mode="walk")',
      'BOTH=COMBINE(left=ZOO, right=FISH, how="union")',
      'DONE=RESULT(var=BOTH, say="{ZOO[0].destination if ZOO[0].minutes <= FISH[0].minutes else FISH[0].destination} is quicker. On foot, {ZOO[0].destination} takes about {ZOO[0].minutes} and {FISH[0].destination} about {FISH[0].minutes}.")',
    ),
  },
  {
    question: "兼六園まで徒歩とタクシーでどれくらい違う？",
    program: lines(
      'WALK=ROUTE(to="兼六園", mode="walk")',
      'TAXI=ROUTE(to="兼六園", mode="drive")',
      `DONE=RESULT(var=WALK, say="{WALK[0].destination}まで徒歩で約{WALK[0].minutes}、タクシーで約{TAXI[0].minutes}です。{'歩いても十分行ける距離です。' if WALK[0].minutes <= 20 else '歩くには少し遠いので、タクシーが楽です。'}")`,
    ),
  },
  {
    question: "Somewhere for a coffee that's open?",
    program: lines(
      'SPOTS=NEARBY(query="cafe", open_at="now", max=5)',
      'DONE=RESULT(var=SPOTS, say="The closest is {SPOTS[0].name}, {SPOTS[0].distance_m} away. Here are the nearest {len(SPOTS)}: {SPOTS}")',
    ),
  },
  {
    question: "Did the stores reach their targets, and which fell short?",
    tables: { STORES },
    program: lines(
      'RATED=ADD_COLUMN(table=STORES, name="of_target_pct", sql="100 * revenue / target")',
      'SHORT=SELECT_ROW(table=RATED, where="revenue < target")',
      'DONE=RESULT(var=SHORT, say="{len(SHORT)} of the {len(STORES)} stores fell short: {SHORT:store,revenue,of_target_pct}" if SHORT else "Yes, all {len(STORES)} stores reached their targets.")',
    ),
  },
  {
    question: "What share of revenue do the best three stores bring in?",
    tables: { STORES },
    program: lines(
      'TOP=SORT_BY(table=STORES, by="revenue", order="desc", limit=3)',
      'DONE=RESULT(var=TOP, say="{TOP.store} bring in {sum(TOP.revenue) / sum(STORES.revenue):%} of all revenue: {sum(TOP.revenue):short} of {sum(STORES.revenue):short}.")',
    ),
  },
  {
    question: "2025年の売上は前の年と比べてどう？",
    tables: { SALES },
    program: lines(
      'YEARS=SQL(query="SELECT sum(金額) FILTER (year(日付) = 2025) AS 今期, sum(金額) FILTER (year(日付) = 2024) AS 前期 FROM SALES")',
      `DONE=RESULT(var=YEARS, say="2025年の売上は**{YEARS[0].今期:short}円**で、2024年の{YEARS[0].前期:short}円から{abs(YEARS[0].今期 / YEARS[0].前期 - 1):%}{'増えました' if YEARS[0].今期 >= YEARS[0].前期 else '減りました'}。")`,
    ),
  },
  {
    question: "月別の売上の推移を見せて",
    tables: { SALES },
    program: lines(
      `MONTHS=SQL(query="SELECT strftime(日付, '%Y-%m') AS 月, sum(金額) AS 売上 FROM SALES GROUP BY 1 ORDER BY 1")`,
      'BEST=SORT_BY(table=MONTHS, by="売上", order="desc", limit=1)',
      'DONE=RESULT(var=MONTHS, say="売上は合計{sum(MONTHS.売上)}円で、最も多かったのは{BEST[0].月}の{BEST[0].売上}円です。\\n{MONTHS}")',
    ),
  },
  {
    question: "Why are the stops in this order?",
    tables: { PREVIOUS: PLAN },
    program: 'WHY=RESULT(var=PREVIOUS, say="{PREVIOUS[0].why}")',
  },
];

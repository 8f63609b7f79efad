import type { Example } from "../../kit/steps.ts";

// The examples stand together because they share these tables.
const RACE = ["Place", "Rider", "Team", "Points"];
const FILMS = ["Year", "Title", "Role", "Director"];
const GAMES = ["Date", "Opponent", "Result", "Attendance"];
const MEDALS = ["Rank", "Nation", "Gold", "Silver", "Total"];
const SHOPS = ["店名", "都道府県", "面積", "開店日"];
const SALES = ["日付", "支店", "品目", "金額"];
const STAFF = ["Name", "Office", "Salary", "Hired"];
const TOWERS = ["Building", "City", "Height", "Floors"];
const ORDERS = ["Order", "Customer ID", "Amount"];
const CUSTOMERS = ["ID", "Name", "City"];
const STORES = ["コード", "店名", "住所"];
const VISITS = ["店コード", "来客数"];
const SPRING = ["氏名", "学年"];
const AUTUMN = ["氏名", "学年"];
const OLD = ["Email"];
const NEW = ["Email"];
const DISHES = ["料理", "価格"];

export const SELECT_ROW_EXAMPLES: readonly Example[] = [
  {
    question: "Show the staff in the Leeds office who earn over 40,000",
    tables: { STAFF },
    program:
      'ROWS=SELECT_ROW(table=STAFF, where="office = \'Leeds\' AND salary > 40000")\nDONE=RESULT(var=ROWS, say="{len(ROWS)} in the Leeds office earn over 40,000: {ROWS:name,salary}")',
  },
  {
    question: "面積が100以上の大阪府の店は？",
    tables: { SHOPS },
    program:
      'ROWS=SELECT_ROW(table=SHOPS, where="面積 >= 100 AND 都道府県 = \'大阪府\'")\nDONE=RESULT(var=ROWS, say="面積が100以上の大阪府の店は{len(ROWS)}件です。{ROWS}")',
  },
  {
    question: "この中で辛い料理はどれ？",
    tables: { DISHES },
    program: 'ROWS=SELECT_ROW(table=DISHES, ask="料理が辛い")',
  },
  {
    question: "how many games were played against denver?",
    tables: { GAMES },
    program: "ROWS=SELECT_ROW(table=GAMES, where=\"opponent LIKE '%Denver%'\")\nN=COUNT(items=ROWS)",
  },
  {
    question: "what is the total number of films made before 1995?",
    tables: { FILMS },
    program: 'ROWS=SELECT_ROW(table=FILMS, where="year < 1995")\nN=COUNT(items=ROWS)',
  },
  {
    question: "how many people were from leeds?",
    tables: { STAFF },
    program: "ROWS=SELECT_ROW(table=STAFF, where=\"office = 'Leeds'\")\nN=COUNT(items=ROWS)",
  },
  {
    question: "True or false: norway won 4 gold medals",
    tables: { MEDALS },
    program: "ROWS=SELECT_ROW(table=MEDALS, where=\"nation = 'norway' AND gold = 4\")\nHOLDS=EVAL(expr=len(ROWS) > 0)",
  },
  {
    question: "True or false: there were 3 games with an attendance above 50000",
    tables: { GAMES },
    program: 'ROWS=SELECT_ROW(table=GAMES, where="attendance > 50000")\nHOLDS=EVAL(expr=len(ROWS) == 3)',
  },
  {
    question: "面積が80以上の店は何軒ある？何件？",
    tables: { SHOPS },
    program:
      'ROWS=SELECT_ROW(table=SHOPS, where="面積 >= 80")\nN=COUNT(items=ROWS)\nDONE=RESULT(var=N, say="面積が80以上の店は{N}軒です。")',
  },
];

export const SELECT_COLUMN_EXAMPLES: readonly Example[] = [
  {
    question: "what role did she play in the long harbour?",
    tables: { FILMS },
    program:
      'ROWS=SELECT_ROW(table=FILMS, where="title = \'The Long Harbour\'")\nCELL=SELECT_COLUMN(table=ROWS, columns=["role"])',
  },
  {
    question: "who was the first opponent listed?",
    tables: { GAMES },
    program: 'ROWS=SELECT_ROW(table=GAMES, rows=[1])\nCELL=SELECT_COLUMN(table=ROWS, columns=["opponent"])',
  },
  {
    question: "what is the last film on the chart?",
    tables: { FILMS },
    program: 'ROWS=SELECT_ROW(table=FILMS, rows=[-1])\nCELL=SELECT_COLUMN(table=ROWS, columns=["title"])',
  },
  {
    question: "how many points did tom reed win?",
    tables: { RACE },
    program:
      'ROWS=SELECT_ROW(table=RACE, where="rider = \'Tom Reed\'")\nCELL=SELECT_COLUMN(table=ROWS, columns=["points"])',
  },
  {
    question: "店名と開店日だけ見せて",
    tables: { SHOPS },
    program: 'COLUMNS=SELECT_COLUMN(table=SHOPS, columns=["店名", "開店日"])',
  },
];

export const ADD_COLUMN_EXAMPLES: readonly Example[] = [
  {
    question: "Which country had the most riders in the top 5?",
    tables: { RACE },
    program:
      'WITH_COUNTRY=ADD_COLUMN(table=RACE, name="country", ask="the country of the rider")\nTOP=SELECT_ROW(table=WITH_COUNTRY, where="place <= 5")\nCOUNTS=GROUP_BY(table=TOP, by="country")\nMOST=SORT_BY(table=COUNTS, by="count", order="desc", limit=1)',
  },
  {
    question: "Which building has the greatest height per floor?",
    tables: { TOWERS },
    program:
      'RATIOS=ADD_COLUMN(table=TOWERS, name="per_floor", sql="height / floors")\nTOP=SORT_BY(table=RATIOS, by="per_floor", order="desc", limit=1)\nDONE=RESULT(var=TOP, say="{TOP[0].building} has the greatest height per floor: {TOP[0].per_floor} over {TOP[0].floors} floors.")',
  },
  {
    question: "税込の金額の列を足して",
    tables: { SALES },
    program: 'TAXED=ADD_COLUMN(table=SALES, name="税込", sql="金額 * 1.1")',
  },
];

export const GROUP_BY_EXAMPLES: readonly Example[] = [
  {
    question: "which team appears the most often?",
    tables: { RACE },
    program:
      'COUNTS=GROUP_BY(table=RACE, by="team")\nMOST=SORT_BY(table=COUNTS, by="count", order="desc", limit=1)\nCELL=SELECT_COLUMN(table=MOST, columns=["team"])',
  },
  {
    question: "What is the average salary in each office?",
    tables: { STAFF },
    program:
      'MEANS=GROUP_BY(table=STAFF, by="office", sql="avg(salary) AS average")\nDONE=RESULT(var=MEANS, say="The average salary in each office is: {MEANS}")',
  },
  {
    question: "what is the sum of the points scored by the alba team combined?",
    tables: { RACE },
    program:
      'ROWS=SELECT_ROW(table=RACE, where="team = \'Alba\'")\nTOTAL=GROUP_BY(table=ROWS, sql="sum(points) AS total")',
  },
  {
    question: "支店ごとの金額の合計を多い順に",
    tables: { SALES },
    program:
      'TOTALS=GROUP_BY(table=SALES, by="支店", sql="sum(金額) AS 合計")\nRANKED=SORT_BY(table=TOTALS, by="合計", order="desc")\nDONE=RESULT(var=RANKED, say="最も多いのは{RANKED[0].支店}の{RANKED[0].合計}円です。{RANKED}")',
  },
  {
    question: "文具の売上は全部でいくら？",
    tables: { SALES },
    program:
      'ROWS=SELECT_ROW(table=SALES, where="品目 = \'文具\'")\nTOTAL=GROUP_BY(table=ROWS, sql="sum(金額) AS 合計")\nDONE=RESULT(var=TOTAL, say="文具の売上は全部で{TOTAL[0].合計}円です。")',
  },
  {
    question: "神戸支店の金額を合計すると？",
    tables: { SALES },
    program:
      'ROWS=SELECT_ROW(table=SALES, where="支店 = \'神戸\'")\nTOTAL=GROUP_BY(table=ROWS, sql="sum(金額) AS 合計")',
  },
  {
    question: "Total salary per office, largest first",
    tables: { STAFF },
    program:
      'TOTALS=GROUP_BY(table=STAFF, by="office", sql="sum(salary) AS total")\nRANKED=SORT_BY(table=TOTALS, by="total", order="desc")\nDONE=RESULT(var=RANKED, say="{RANKED[0].office} has the largest total salary, {RANKED[0].total}. {RANKED}")',
  },
  {
    question: "面積の合計が一番大きい都道府県はどこ？地図に出して",
    tables: { SHOPS },
    program:
      'TOTALS=GROUP_BY(table=SHOPS, by="都道府県", sql="sum(面積) AS 合計")\nTOP=SORT_BY(table=TOTALS, by="合計", order="desc", limit=1)\nPINS=GEOCODE(query=TOP, column="都道府県")',
  },
];

export const SORT_BY_EXAMPLES: readonly Example[] = [
  {
    question: "which nation won the most gold medals?",
    tables: { MEDALS },
    program:
      'TOP=SORT_BY(table=MEDALS, by="gold", order="desc", limit=1)\nCELL=SELECT_COLUMN(table=TOP, columns=["nation"])',
  },
  {
    question: "which game had the lowest attendance, with the least people?",
    tables: { GAMES },
    program:
      'LEAST=SORT_BY(table=GAMES, by="attendance", order="asc", limit=1)\nCELL=SELECT_COLUMN(table=LEAST, columns=["opponent"])',
  },
  {
    question: "which is taller, the pike tower or the mill house?",
    tables: { TOWERS },
    program:
      'BOTH=SELECT_ROW(table=TOWERS, where="building IN (\'Pike Tower\', \'Mill House\')")\nTOP=SORT_BY(table=BOTH, by="height", order="desc", limit=1)\nCELL=SELECT_COLUMN(table=TOP, columns=["building"])',
  },
  {
    question: "what building has the largest number of floors?",
    tables: { TOWERS },
    program:
      'TOP=SORT_BY(table=TOWERS, by="floors", order="desc", limit=1)\nCELL=SELECT_COLUMN(table=TOP, columns=["building"])',
  },
  {
    question: "who has more points, ana ruiz or tom reed?",
    tables: { RACE },
    program:
      'BOTH=SELECT_ROW(table=RACE, where="rider IN (\'Ana Ruiz\', \'Tom Reed\')")\nTOP=SORT_BY(table=BOTH, by="points", order="desc", limit=1)\nCELL=SELECT_COLUMN(table=TOP, columns=["rider"])',
  },
  {
    question: "Map the cities of the three tallest buildings with over 40 floors",
    tables: { TOWERS },
    program:
      'HIGH=SELECT_ROW(table=TOWERS, where="floors > 40")\nTOP=SORT_BY(table=HIGH, by="height", order="desc", limit=3)\nSPOTS=GEOCODE(query=TOP, column="city")',
  },
  {
    question: "東京都の店を面積が大きい順に3つ",
    tables: { SHOPS },
    program:
      'ROWS=SELECT_ROW(table=SHOPS, where="都道府県 = \'東京都\'")\nTOP=SORT_BY(table=ROWS, by="面積", order="desc", limit=3)',
  },
  {
    question: "一番安い料理は？",
    tables: { DISHES },
    program:
      'LEAST=SORT_BY(table=DISHES, by="価格", order="asc", limit=1)\nDONE=RESULT(var=LEAST, say="一番安いのは{LEAST[0].料理}で、{LEAST[0].価格}円です。")',
  },
  {
    question: "True or false: the pike tower is the highest building",
    tables: { TOWERS },
    program:
      "ROWS=SELECT_ROW(table=TOWERS, where=\"building = 'pike tower' AND height = max(height)\")\nHOLDS=EVAL(expr=len(ROWS) > 0)",
  },
  {
    question: "面積が50以上の店のうち、開店日が新しい上位2つの都道府県を地図に表示して",
    tables: { SHOPS },
    program:
      'ROWS=SELECT_ROW(table=SHOPS, where="面積 >= 50")\nTOP=SORT_BY(table=ROWS, by="開店日", order="desc", limit=2)\nPINS=GEOCODE(query=TOP, column="都道府県")',
  },
];

export const JOIN_EXAMPLES: readonly Example[] = [
  {
    question: "How much did customers from each city order?",
    tables: { ORDERS, CUSTOMERS },
    program:
      'BOTH=JOIN(left=ORDERS, right=CUSTOMERS, on="customer_id=id")\nTOTALS=GROUP_BY(table=BOTH, by="city", sql="sum(amount) AS total")',
  },
  {
    question: "Which customers have never ordered?",
    tables: { CUSTOMERS, ORDERS },
    program: 'IDLE=JOIN(left=CUSTOMERS, right=ORDERS, on="id=customer_id", how="anti")',
  },
  {
    question: "Which of our staff are also customers? The names are not always written the same way.",
    tables: { STAFF, CUSTOMERS },
    program: 'BOTH=JOIN(left=STAFF, right=CUSTOMERS, on="name", match="loose")',
  },
  {
    question: "来客数が一番多い店の名前は？",
    tables: { STORES, VISITS },
    program:
      'BOTH=JOIN(left=STORES, right=VISITS, on="コード=店コード")\nTOP=SORT_BY(table=BOTH, by="来客数", order="desc", limit=1)\nDONE=RESULT(var=TOP, say="来客数が一番多いのは{TOP[0].店名}で、{TOP[0].来客数}人です。")',
  },
];

export const COMBINE_EXAMPLES: readonly Example[] = [
  {
    question: "春と秋の両方に参加した人は？",
    tables: { SPRING, AUTUMN },
    program: 'BOTH=COMBINE(left=SPRING, right=AUTUMN, how="intersect")',
  },
  {
    question: "Merge the old and new mailing lists",
    tables: { OLD, NEW },
    program: 'ALL=COMBINE(left=OLD, right=NEW, how="union")',
  },
  {
    question: "Who dropped off the new list?",
    tables: { OLD, NEW },
    program: 'GONE=COMBINE(left=OLD, right=NEW, how="except")',
  },
];

export const SQL_EXAMPLES: readonly Example[] = [
  {
    question: "who comes next after tom reed?",
    tables: { RACE },
    program:
      "NEXT=SQL(query=\"SELECT rider FROM RACE WHERE row_no = (SELECT row_no FROM RACE WHERE rider = 'Tom Reed') + 1\")",
  },
  {
    question: "which film is listed before, previous to blue noon?",
    tables: { FILMS },
    program:
      "BEFORE=SQL(query=\"SELECT title FROM FILMS WHERE row_no = (SELECT row_no FROM FILMS WHERE title = 'Blue Noon') - 1\")",
  },
  {
    question: "what is the difference in silver medals between peru and chile? how many more?",
    tables: { MEDALS },
    program: "GAP=SQL(query=\"SELECT max(silver) - min(silver) FROM MEDALS WHERE nation IN ('Peru', 'Chile')\")",
  },
  {
    question: "支店は何種類ある？",
    tables: { SALES },
    program: 'N=SQL(query="SELECT count(DISTINCT 支店) FROM SALES")\nDONE=RESULT(var=N, say="支店は{N}種類あります。")',
  },
];

import type { Example } from "../../kit/steps.ts";

export const GEOCODE_EXAMPLES: readonly Example[] = [
  { question: "Where is Porto?", program: 'SPOT=GEOCODE(query="Porto")' },
  { question: "松本城はどこですか", program: 'SPOT=GEOCODE(query="松本城")' },
  { question: "What are the coordinates of Accra?", program: 'SPOT=GEOCODE(query="Accra")' },
  { question: "鳥取の緯度と経度を教えて", program: 'SPOT=GEOCODE(query="鳥取")' },
  { question: "広島県の府中市の場所は？", program: 'SPOT=GEOCODE(query="府中市", to="広島県")' },
  { question: "Find Salem in Oregon", program: 'SPOT=GEOCODE(query="Salem", to="Oregon")' },
  { question: "函館と釧路と帯広を地図に表示して", program: 'SPOTS=GEOCODE(query=["函館", "釧路", "帯広"])' },
  { question: "Show Ghent, Bruges and Lille on a map", program: 'SPOTS=GEOCODE(query=["Ghent", "Bruges", "Lille"])' },
  {
    question: "Which is the farthest north: Turin, Graz or Nantes?",
    program:
      'SPOTS=GEOCODE(query=["Turin", "Graz", "Nantes"])\nTOP=SORT_BY(table=SPOTS, by="lat", order="desc", limit=1)',
  },
  {
    question: "津、大津、唐津のうち一番西にあるのはどれ？",
    program: 'SPOTS=GEOCODE(query=["津", "大津", "唐津"])\nTOP=SORT_BY(table=SPOTS, by="lng", order="asc", limit=1)',
  },
  {
    question: "List Tartu, Brno and Cork from east to west",
    program: 'SPOTS=GEOCODE(query=["Tartu", "Brno", "Cork"])\nSORTED=SORT_BY(table=SPOTS, by="lng", order="desc")',
  },
  {
    question: "弘前、延岡、米子を南から順に並べて",
    program: 'SPOTS=GEOCODE(query=["弘前", "延岡", "米子"])\nSORTED=SORT_BY(table=SPOTS, by="lat", order="asc")',
  },
  {
    question: "酒田、今治、八戸の中で北緯37度より北にある都市は？",
    program: 'SPOTS=GEOCODE(query=["酒田", "今治", "八戸"])\nNORTH=SELECT_ROW(table=SPOTS, where="lat > 37")',
  },
  {
    question: "How many of Cusco, Dakar and Maputo are south of the equator?",
    program: [
      'SPOTS=GEOCODE(query=["Cusco", "Dakar", "Maputo"])',
      'SOUTH=SELECT_ROW(table=SPOTS, where="lat < 0")',
      "N=COUNT(items=SOUTH)",
      "DONE=RESULT(var=N, say=\"{N} of the {len(SPOTS)} {'is' if N == 1 else 'are'} south of the equator{': {SOUTH.name}' if N else ''}.\")",
    ].join("\n"),
  },
  {
    question: "高岡、下関、銚子のうち東経136度より東にあるのはいくつ？",
    program: [
      'SPOTS=GEOCODE(query=["高岡", "下関", "銚子"])',
      'EAST=SELECT_ROW(table=SPOTS, where="lng > 136")',
      "N=COUNT(items=EAST)",
      "DONE=RESULT(var=N, say=\"東経136度より東にあるのは{N}か所{'（{EAST.name}）' if N else ''}です。\")",
    ].join("\n"),
  },
  {
    question: "Put our clients on a map",
    tables: { CLIENTS: ["client", "head office"] },
    program: 'PINS=GEOCODE(query=CLIENTS, column="head_office")',
  },
  {
    question: "倉庫の一覧に緯度経度を付けて",
    tables: { DEPOTS: ["名称", "住所"] },
    program: "PINS=GEOCODE(query=DEPOTS)",
  },
  {
    question: "従業員が50人以上の工場を地図に出して",
    tables: { PLANTS: ["工場", "市", "従業員"] },
    program: 'BIG=SELECT_ROW(table=PLANTS, where="従業員 >= 50")\nPINS=GEOCODE(query=BIG, column="市")',
  },
  {
    question: "Which of our suppliers is the southernmost?",
    tables: { SUPPLIERS: ["supplier", "city"] },
    program: 'PINS=GEOCODE(query=SUPPLIERS, column="city")\nTOP=SORT_BY(table=PINS, by="lat", order="asc", limit=1)',
  },
];

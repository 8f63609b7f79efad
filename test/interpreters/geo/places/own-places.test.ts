import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { exportResult } from "../../../../src/exports/export-result.ts";
import { createEngine } from "../../../../src/index.ts";
import { north, STATION } from "../../../providers/places/fixtures.ts";
import { testEngine } from "../../../support/engine.ts";
import { recordsOf } from "../../../support/run.ts";

const HEADER = [
  "名称",
  "名称_カナ",
  "緯度",
  "経度",
  "利用可能日時特記事項",
  "料金（詳細）",
  "説明",
  "バリアフリー情報",
  "連絡先電話番号",
];
const row = (name, kana, metres, east, ...cells) => [name, kana, north(metres).lat, STATION.lng + east, ...cells];
const ROWS = [
  row(
    "青葉寺",
    "アオバデラ",
    900,
    0.001,
    "9時～17時（受付は16時30分まで）",
    "一般　500円小学生　200円",
    "紅葉の名所。",
    "車椅子可車椅子対応トイレ有り",
    "075-000-0001",
  ),
  row("白雲寺", "ハクウンジ", 300, 0.002, "拝観自由", "無料", "青葉寺の隣にある。", "車椅子不可", null),
  row("川辺の小道", null, 600, 0.02, null, null, "秋は紅葉が美しい。", null, null),
  row("北駐車場", null, 2000, 0, null, "普通車　500円", null, null, null),
];
const csv = (name, rows) => ({ name, bytes: Buffer.from(rows.map((cells) => cells.join(",")).join("\n")) });
const NOW = { location: STATION, now: "2027-01-13T10:00:00+09:00", timezone: "Asia/Tokyo", language: "en" };

const engine = await createEngine({ env: {}, places: [csv("town-sights.csv", [HEADER, ...ROWS])] });
afterAll(() => engine.close());

async function run(program, options = {}, on = engine) {
  const result = await on.run(program, { ...NOW, ...options });
  const rows = result.value?.rows ? recordsOf(result) : [];
  return { ...result, rows, names: rows.map(({ name }) => name), codes: result.warnings.map(({ code }) => code) };
}

async function engineWith(...places) {
  const own = await createEngine({ env: {}, places });
  onTestFinished(() => own.close());
  return own;
}

describe("searching own places", () => {
  it.each([
    ["紅葉", ["青葉寺", "川辺の小道"]],
    ["autumn leaves", ["青葉寺", "川辺の小道"]],
    ["青葉寺", ["青葉寺"]],
    ["sights", ["白雲寺", "青葉寺", "川辺の小道"]],
    ["toilet", ["青葉寺"]],
    ["wheelchair accessible temple", ["青葉寺"]],
    ["無料のお寺", ["白雲寺"]],
  ])("finds %s", async (query, names) => {
    expect((await run(`A=NEARBY(query="${query}")`)).names).toEqual(names);
  });

  it("counts a shop with a cash machine as an ATM", async () => {
    const shops = [
      ["name", "lat", "lng", "amenity", "shop", "atm"],
      ["A", 35, 135.7, "", "convenience", "yes"],
      ["B", 35, 135.7, "", "convenience", "no"],
    ];
    expect((await run('A=NEARBY(query="ATM")', {}, await engineWith(csv("osm.csv", shops)))).names).toEqual(["A"]);
  });

  it.each([
    [
      "its name",
      csv("指定避難所一覧.csv", [
        ["名称", "緯度", "経度"],
        ["浜小学校", 35, 135.7],
      ]),
    ],
    [
      "its title",
      csv("a.csv", [
        ["避難所一覧", "", ""],
        ["名称", "緯度", "経度"],
        ["浜小学校", 35, 135.7],
        ["浜会館", 36, 135.7],
      ]),
    ],
    [
      "a second kind column",
      csv("a.csv", [
        ["名称", "緯度", "経度", "ジャンル1", "サブジャンル1"],
        ["浜小学校", 35, 135.7, "防災", "指定避難所"],
      ]),
    ],
  ])("knows a file's kind from %s", async (_, file) => {
    expect((await run('A=NEARBY(query="避難所", max=1)', {}, await engineWith(file))).names).toEqual(["浜小学校"]);
  });

  it("has nothing for a place far outside the files' area", async () => {
    const { rows, codes } = await run('A=NEARBY(query="temple", near="38.26,140.88")');
    expect(rows).toEqual([]);
    expect(codes).toContain("outside_places");
  });

  it("says when an open place closes", async () => {
    const { rows } = await run('A=NEARBY(query="青葉寺", open_at="now")');
    expect(rows).toMatchObject([{ open: true, closes: "2027-01-13T17:00:00+09:00", price: 500, name_en: "Aobadera" }]);
  });

  it("names the nearest place that is surely open, when those listed only may be", async () => {
    const { names, answer } = await run('A=NEARBY(query="sight", near="34.9912,135.78", open_at="now", max=1)');
    expect(names).toEqual(["川辺の小道"]);
    expect(answer).toMatch(/known to be open.*Hakuunji|known to be open.*Hakunji/);
  });

  it("names and skips impossible and 0,0 rows of `among`", async () => {
    const T = {
      header: ["name", "lat", "lng"],
      rows: [
        ["A", 35, 135],
        ["Dam", 36, 13674703],
        ["None", 0, 0],
        ["B", 36, 135],
      ],
    };
    const { names, warnings } = await run("A=NEARBY(among=T)", { tables: { T } });
    expect(names).toEqual(["A", "B"]);
    expect(warnings.map(({ message }) => message).join()).toMatch(/Dam.*None/);
  });
});

it.each(["GEOCODE(query=T)", "MAP(table=T)", "DISTANCE(to=T)", "NEAREST(table=T, among=T)"])(
  "%s names one impossible row, and uses the rest",
  async (call) => {
    const T = {
      header: ["名称", "緯度", "経度"],
      rows: [
        ["A", 35, 135],
        ["Qzx Dam", 36, 13674703],
        ["B", 36, 135],
      ],
    };
    const { status, rows, warnings } = await run(`A=${call}`, { tables: { T } });
    expect(status).toBe("partial");
    expect(rows.length).toBeGreaterThan(1);
    expect(warnings[0].message).toContain("Qzx Dam");
  },
);

it("names places in English in the KML of an English answer", async () => {
  const result = await engine.run('A=NEARBY(query="temple")', NOW);
  expect(await new Response((await exportResult(result, "kml")).bytes).text()).toContain("<name>Aobadera</name>");
});

describe("NEARBY(along=)", () => {
  const WAY = 'W=ROUTE(from="34.9858,135.7588", to="北駐車場", mode="walk")\n';

  it("gives places in the order passed, with no need of the user's position", async () => {
    const { rows } = await run(`${WAY}A=NEARBY(query="sight", along=W)`, { location: undefined });
    expect(rows).toMatchObject([
      { name: "白雲寺", along_m: 300, distance_m: 182 },
      { name: "青葉寺", along_m: 900, distance_m: 91 },
    ]);
  });

  it("chooses among rows, without the route's own ends", async () => {
    expect((await run(`${WAY}A=NEARBY(among=PLACES, along=W, radius_m=100)`)).names).toEqual(["青葉寺"]);
  });

  it("says that a route given as `near` stands for its end", async () => {
    expect((await run(`${WAY}A=NEARBY(query="temple", near=W)`)).codes).toContain("near_route_end");
  });
});

it.each([
  ['A=ROUTE(to="青葉寺", mode="walk")', "en", /^From here to Aobadera: /],
  ['A=ROUTE(from="青葉寺", via=["白雲寺"], to=GPS)', "en", /^From Aobadera to here: .*\n1\. Aobadera → Hakunji/],
  ['A=PLACE_INFO(place="青葉寺", fields=["hours"])', "en", /^Aobadera is open now/],
  ['A=PLAN_TRIP(must=["青葉寺"], depart="19:00")', "en", /\nAobadera (is|seems to be) closed/],
  ['W=ROUTE(to="青葉寺")\nA=NEARBY(query="temple", near=W)', "ja", /^青葉寺から近い順/],
])("%s names the place for a reader of %s", async (program, language, answer) => {
  expect((await run(program, { language })).answer).toMatch(answer);
});

describe("PLACE_INFO", () => {
  it("tells today's hours, the fee and the phone", async () => {
    const { rows, answer } = await run('A=PLACE_INFO(place="青葉寺", fields=["hours", "price"])');
    expect(rows).toMatchObject([
      { kind: "temple", open: true, price: 500, phone: "075-000-0001", description: "紅葉の名所。" },
    ]);
    expect(answer).toMatch(/closes at 17:00.*last entry 16:30.*¥500 for an adult/);
    expect(answer).not.toContain("075");
  });

  it("is closed after the last entry, and gives the next opening", async () => {
    const { rows } = await run('A=PLACE_INFO(place="青葉寺", at="16:45")');
    expect(rows).toMatchObject([{ open: false, opens: "2027-01-14T09:00:00+09:00" }]);
  });

  it("finds a bare row's own place again, and admits what is not known", async () => {
    const T = {
      header: ["name", "lat", "lng"],
      rows: [ROWS[0], ROWS[2]].map(([name, , lat, lng]) => [name, lat, lng]),
    };
    const { rows, answer } = await run('A=PLACE_INFO(place=T, fields=["price"])', { tables: { T } });
    expect(rows.map(({ price }) => price)).toEqual([500, null]);
    expect(answer).toContain("no record of its price");
  });
});

describe("DISTANCE", () => {
  it("gives the distance and the direction to each place", async () => {
    const { rows } = await run('A=DISTANCE(to=["北駐車場", "34.9858,135.7"])');
    expect(rows).toMatchObject([
      { distance_m: 2000, bearing: 0, direction: "N" },
      { bearing: 270, direction: "W" },
    ]);
  });
});

describe("a place's columns", () => {
  const T = { header: ["name", "price"], rows: [["青葉寺", 1]] };

  it("come last in GEOCODE, and never replace the input's", async () => {
    const { rows, value } = await run("A=GEOCODE(query=T)", { tables: { T } });
    expect(value.header.slice(0, 6)).toEqual(["name", "price", "address", "lat", "lng", "precision"]);
    expect(rows).toMatchObject([{ price: 1, phone: "075-000-0001" }]);
  });

  it("are no keys for JOIN, even after SQL, and give way to the other table's", async () => {
    const program = 'A=GEOCODE(query=["青葉寺"])\nS=SELECT_ROW(table=A, where="price > 0")\nB=JOIN(left=S, right=T)';
    expect((await run(program, { tables: { T } })).rows).toMatchObject([{ name: "青葉寺", price: 1 }]);
  });

  it("do not tell rows apart in COMBINE, and stay with them", async () => {
    const pins = 'A=GEOCODE(query=["青葉寺", "白雲寺"])\n';
    expect((await run(`${pins}B=COMBINE(left=A, right=T, how="except")`, { tables: { T } })).names).toEqual(["白雲寺"]);
    const { rows } = await run(`${pins}B=GEOCODE(query="白雲寺")\nC=COMBINE(left=A, right=B)`);
    expect(rows.map(({ price }) => price)).toEqual([500, 0]);
  });
});

describe("PLACES", () => {
  it("is the caller's own places, unless the caller has a variable of that name", async () => {
    expect((await run('A=SQL(query="SELECT name FROM PLACES WHERE price = 0")')).answer).toContain("白雲寺");
    expect((await run("A=COUNT(items=PLACES)", { variables: { PLACES: ["a"] } })).value).toBe(1);
  });

  it("does not exist without own places", async () => {
    const { diagnostics } = await (await engineWith()).check("A=COUNT(items=PLACES)");
    expect(diagnostics).toMatchObject([{ code: "unknown_variable" }]);
  });
});

it("a remark that a place is shut for now leaves it unknown whether it is open", async () => {
  const open = async (備考) => {
    const P = { name: "資料館", lat: 35, lng: 135.7, 営業時間: "10時～17時", 備考 };
    const options = { variables: { P }, now: "2027-06-14T11:00+09:00" };
    return (await (await testEngine()).run("A=PLACE_INFO(place=P)\nB=RESULT(var=A.open)", options)).value;
  };
  expect([await open("駐車場あり"), await open("しばらくの間、休館中です。")]).toEqual([[true], [null]]);
});

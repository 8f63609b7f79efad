import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { scratchFolder } from "../../../support/cli.ts";
import { testEngine } from "../../../support/engine.ts";
import { recordsOf } from "../../../support/run.ts";

const sampleEngine = () =>
  testEngine({ places: [{ path: "samples/kyoto.csv" }], tables: { SHOPS: { path: "samples/shops.csv" } } });

it("answers from the samples with nothing set up", async () => {
  const engine = await sampleEngine();
  const cafe = await engine.run('A=NEARBY(query="カフェ", near="金閣寺", max=1)', { language: "en" });
  expect(cafe).toMatchObject({ status: "ok", answer: "The nearest is Kin-iro Coffee, 303 m from Kinkaku-ji." });
  const shops = await engine.run(
    'A=NEAREST(table=SHOPS, query="station")\nB=SELECT_ROW(table=A, where="nearest_m <= 500")',
  );
  expect(recordsOf(shops).map(({ code }) => code)).toEqual(["S01", "S02", "S03", "S04", "S07", "S08", "S09"]);
});

it("can read the hours of every sample place that has any", async () => {
  const engine = await sampleEngine();
  const result = await engine.run(
    'A=NEARBY(query="sights, cafes or restaurants", near="京都駅", radius_m=50000, open_at="saturday")',
  );
  // Of 35 sights, 6 cafés and 7 restaurants, one café closes at weekends.
  expect([result.status, result.value.rowCount]).toEqual(["ok", 47]);
});

it("warns when a town's centre from the gazetteer answers a 500 m question", async () => {
  const engine = await sampleEngine();
  const result = await engine.run('A=NEARBY(query="station", near="宇治市", radius_m=500)');
  expect(result.warnings).toContainEqual(expect.objectContaining({ code: "coarse_place" }));
});

it("takes an amount with a unit of its kind, and with no other", async () => {
  const engine = await sampleEngine();
  const eat = (given) => engine.run(`A=RESTAURANTS(near="京都駅", ${given})`);
  const plain = await eat("party=6, radius_m=2500");
  expect(plain.value.rowCount).toBeGreaterThan(0);
  expect((await eat('party="６人", radius_m="2,500 m"')).value).toEqual(plain.value);
  expect((await eat('party="6 people", radius_m="2.5km"')).value).toEqual(plain.value);
  const viaSlot = await engine.run(
    'R=PARSE_REQUEST(party="6名")\nA=RESTAURANTS(near="京都駅", party=PARTY, radius_m=2500)',
  );
  expect(viaSlot.value).toEqual(plain.value);
  for (const given of ['party="4泊"', 'party="0人"', 'party="4〜6人"', 'party="人"', 'radius_m="20分"'])
    expect((await eat(given)).error.diagnostics).toMatchObject([{ code: "wrong_type" }]);
});

it("reads the hours under a header of two rows", async () => {
  const path = join(await scratchFolder(), "cafes.csv");
  const lines = [
    "名称,種別,位置,,営業時間,",
    ",,緯度,経度,開店,閉店",
    "朝日,カフェ,35.001,135.77,7:00,11:00",
    "夕日,カフェ,35.002,135.77,15:00,22:00",
  ];
  writeFileSync(path, lines.join("\n"));
  const engine = await testEngine({ places: [{ path }] });
  const result = await engine.run('A=NEARBY(query="cafe", near="35,135.77", open_at="monday 16:00")');
  expect(recordsOf(result)).toMatchObject([{ name: "夕日", open: true }]);
});

it("holds your places to the area that is asked for, in any language", async () => {
  const header = ["name", "address", "lat", "lng"];
  const rows = [
    ["本店", "東京都港区", 35.66, 139.75],
    ["本店", "", 35.0, 135.77],
  ];
  const engine = await testEngine({ places: [{ header, rows }] });
  const find = async (area) => {
    const result = await engine.run(`A=GEOCODE(query="本店", to="${area}")`);
    return [recordsOf(result)[0].lat, result.warnings.map(({ code }) => code)];
  };
  for (const area of ["Kyoto", "京都", "関西"]) expect(await find(area)).toEqual([35, []]);
  expect(await find("Tokyo")).toEqual([35.66, []]);
  expect((await find("France"))[1]).toContain("area_unchecked");
});

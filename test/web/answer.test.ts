import { expect, test } from "vitest";
import { roundedText } from "../../web/src/see/cells.tsx";
import { choicesOf } from "../../web/src/see/choices.ts";
import { proseOf, repeatsCards } from "../../web/src/see/prose.ts";
import { sceneOf } from "../../web/src/see/scene.ts";
import { formatsFor, toExport } from "../../web/src/see/to-export.ts";
import { testEngine } from "../support/engine.ts";

const SAMPLES = { places: [{ path: "samples/kyoto.csv" }], tables: { SHOPS: { path: "samples/shops.csv" } } };

async function shown(program, options) {
  const result = await (await testEngine(SAMPLES)).run(program, options);
  const scene = sceneOf(result.geojson, result);
  return { result, scene, prose: proseOf(result, scene, true) };
}

test.each(["en", "ja"])("in %s, the rows that cards show leave the words, and caveats stay", async (language) => {
  const list = await shown('A=NEARBY(query="temple", near="Kyoto Station", radius_m=9000, max=14)', { language });
  expect(list.result.answer).toContain("\n1. ");
  expect([list.scene.kind, list.prose.lead.includes("\n"), list.prose.rest]).toEqual(["places", false, ""]);
  expect(proseOf(list.result, list.scene, false).lead).toBe(list.result.answer);

  const day = 'A=PLAN_TRIP(start="Kyoto Station", depart="tomorrow 09:00", must=["Nijo Castle"], mode="bike")';
  const { prose, scene, result } = await shown(day, { language });
  expect(prose).toEqual({ lead: "", rest: result.warnings.find(({ code }) => code === "estimated").text });
  expect(scene.numbers).toEqual([undefined, 1, undefined]);
});

test("a list that the program itself wrote stays in the words", async () => {
  const { prose } = await shown(
    'A=GEOCODE(query=["Oslo", "Rome"])\nB=RESULT(var=A, say="Go:\\n1. Oslo, cold\\n2. Rome")',
  );
  expect(prose.lead).toContain("1. Oslo, cold");
});

test("rivals become questions, and are not also listed in words", async () => {
  const { result, prose } = await shown('A=GEOCODE(query="Springfield")');
  const ohio = (question) => choicesOf(result, question).find(({ label }) => label.includes("Ohio")).question;
  expect(ohio("Is springfield far?")).toBe("Is Springfield, Ohio, United States far?");
  expect(ohio("And the other?")).toBe("And the other? (Springfield, Ohio, United States)");
  expect(prose.rest).toMatch(/taken to mean/);
  expect(prose.lead + prose.rest).not.toContain("Ohio");
});

test("a route's start and an area's centre are anchors, and a place on the map is not one twice", async () => {
  const names = async (program, options) => (await shown(program, options)).scene.anchors.map(({ name }) => name);
  expect(await names('A=REACHABLE(from="Yasaka Shrine", minutes=20, mode="walk")')).toEqual(["Yasaka Shrine"]);
  const location = { lat: 35, lng: 135.76 };
  expect(await names('A=ROUTE(to="Nijo Castle", mode="walk")', { location })).toEqual(["here"]);
});

test("the rows behind a total are in no download", async () => {
  const { result, scene } = await shown('A=SQL(query="SELECT sum(sales) AS total FROM SHOPS")');
  expect([scene.kind, formatsFor(scene, result)]).toEqual(["behind", ["csv", "xlsx", "html"]]);
  expect(JSON.stringify(result)).toContain("烏丸御池店");
  expect(JSON.stringify(toExport(result, "html", "en", true))).not.toContain("烏丸御池店");
});

test("a list of places, as a user's own step gives, has cards like a table", async () => {
  const variables = { OURS: [{ name: "Nowhere" }, { name: "Inn", lat: 35, lng: 135 }] };
  const { scene } = await shown("A=EVAL(expr=OURS)", { variables });
  expect([scene.kind, scene.features.map(({ row }) => row)]).toEqual(["places", [1]]);
});

test("a table stays in the words with its total, and the cards give way to it", async () => {
  const say = "{SHOPS:name,staff,sales}\\n| Total | {sum(SHOPS.staff)} | |\\nThat is all.";
  const { result, scene, prose } = await shown(`A=RESULT(var=SHOPS, say="${say}")`);
  expect([prose, repeatsCards(result, scene)]).toEqual([{ lead: result.display.markdown, rest: "" }, true]);
  const plain = await shown("A=RESULT(var=SHOPS)");
  expect(repeatsCards(plain.result, plain.scene)).toBe(false);
});

test("a table's cell rounds an endless quotient, but not an exact figure or a coordinate", () => {
  const cells = [roundedText(50 / 3), roundedText(1.23456), roundedText(106 / 3, "lat")];
  expect(cells).toEqual(["16.67", "1.23456", "35.3333333333333"]);
});

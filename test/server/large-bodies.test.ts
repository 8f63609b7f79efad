import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "../../src/server/parse-json.ts";
import { readForm } from "../../src/server/read-form.ts";

const LONG = JSON.stringify('é\\",]}'.repeat(20_000));
const MANY = Array.from({ length: 20_000 }, (_, n) => `[${n},"a"]`).join();
const NAMED = Array.from({ length: 15_000 }, (_, n) => `"k${n}":1`).join();

test("a large body reads as JSON.parse reads it, and is refused where that refuses it", async () => {
  const seeds = [`{"a" : [${MANY}, ${LONG},{${NAMED}}], "__proto__":${LONG},"a:b":2}`, ` [${LONG},${LONG}]\n`];
  const edit = fc.record({ mark: fc.nat(), put: fc.constantFrom("", " ", ",", ":", "]", "{", '"', "1") });
  const property = fc.asyncProperty(fc.constantFrom(...seeds), edit, fc.nat(1), async (seed, { mark, put }, cut) => {
    // Faults matter most where the text is cut into pieces.
    const marks = [...seed.matchAll(/^.|.$|"é|}"[,\]]|"a" |{"k|__":|1}\]/g)].flatMap(({ index }) =>
      [-1, 0, 1, 2, 3].map((step) => Math.max(0, index + step)),
    );
    const at = marks[mark % marks.length];
    const text = seed.slice(0, at) + put + seed.slice(at + cut);
    const outcome = (parse) =>
      Promise.resolve(text)
        .then(parse)
        .then(JSON.stringify, () => "refused");
    return (await outcome((json) => parseJson(Buffer.from(json), "It"))) === (await outcome(JSON.parse));
  });
  await fc.assert(property, { seed: 1, numRuns: 100, endOnFailure: true });
});

test.each([
  `[${LONG},,${LONG}]`,
  `[${LONG},]`,
  `[,${LONG}]`,
  `{${LONG}}`,
  `{1:${LONG}}`,
  `[${LONG},${" ".repeat(200_000)}]`,
])("an item or a name that is missing beside a large one is a fault (%#)", (text) =>
  expect(parseJson(text, "It")).rejects.toThrow("It is not valid JSON."),
);

test("other work goes on while a large body is parsed", async () => {
  const order = [];
  setTimeout(() => order.push("timer"));
  await parseJson(Buffer.from(`[${Array(30).fill(MANY)}]`), "It");
  expect(order).toEqual(["timer"]);
});

test("a form's large fields are views of the body, and its small ones keep their places", async () => {
  const [form, large] = [new FormData(), `\r\n\r\n--${"寺".repeat(700_000)}\r\n`];
  form.set("a", "small");
  form.set("T", new File([large], "寺.csv"));
  form.set("b", large);
  form.set("U", new File([], "empty.csv"));
  const encoded = new Response(form);
  const [type, body] = [encoded.headers.get("content-type"), Buffer.from(await encoded.arrayBuffer())];
  const fields = await readForm(body, type);
  expect(fields.map(({ name, fileName, bytes }) => [name, fileName, String(bytes)])).toEqual([
    ["a", undefined, "small"],
    ["T", "寺.csv", large],
    ["b", undefined, large],
    ["U", "empty.csv", ""],
  ]);
  expect(fields[1].bytes.buffer === body.buffer).toBe(true);
  await expect(readForm(body.subarray(0, 100_000), type)).rejects.toThrow("not a valid multipart form");
});

import { readdirSync, readFileSync } from "node:fs";
import sharp from "sharp";
import { expect, test } from "vitest";
import { createVisprog, Image } from "../../examples/visprog/index.ts";
import { testEngine } from "../support/engine.ts";
import { fakeOpenAi, saying } from "../support/fake-openai.ts";

const visprog = createVisprog();
const COLOURS = ["red", "green", "blue"];
const filled = (width, height, background) => sharp({ create: { width, height, channels: 3, background } });

/** 200 by 100, red on the left and blue on the right. */
const IMAGE = await Image.open(
  await filled(200, 100, "red")
    .composite([{ input: await filled(100, 100, "blue").png().toBuffer(), left: 100, top: 0 }])
    .png()
    .toBuffer(),
);

/** No vision model: it answers by rote, except that it names the colour of the pixels that it is sent. */
async function looking({ messages }) {
  const [picture, { text }] = messages[0].content;
  if (text.startsWith("Find")) {
    const boxes = text.includes("ghost")
      ? []
      : [
          { left: 400, top: 200, right: 600, bottom: 600 },
          { left: 0, top: 0, right: 9, bottom: 9 },
        ];
    return saying(JSON.stringify({ boxes }));
  }
  const [, base64] = /^data:image\/jpeg;base64,(.+)$/.exec(picture.image_url.url);
  const means = (await sharp(Buffer.from(base64, "base64")).stats()).channels.map(({ mean }) => mean);
  const byRote = { How: "Two.", Is: "Yes.", Which: "Kyoto" }[text.split(" ")[0]];
  return saying(JSON.stringify({ answer: byRote ?? COLOURS[means.indexOf(Math.max(...means))] }));
}

async function run(program, ...replies) {
  const { env } = await fakeOpenAi(...replies, looking);
  const engine = await testEngine({ steps: visprog, env });
  return engine.run(program, { variables: { IMAGE, LEFT: IMAGE, RIGHT: IMAGE } });
}

test("the examples import only the package, Node, two image libraries and their own files", () => {
  const files = ["visprog", "weather"].flatMap((folder) =>
    readdirSync(`examples/${folder}`).flatMap((name) => (name.endsWith(".ts") ? `${folder}/${name}` : [])),
  );
  const imported = files.flatMap((name) =>
    [...readFileSync(`examples/${name}`, "utf8").matchAll(/from "(?!\.\/|node:)(.+)"/g)].map(([, from]) => from),
  );
  expect(new Set(imported)).toEqual(new Set(["stepline", "stepline/kit", "sharp", "exifr"]));
  const steps = files.filter((name) => name.startsWith("visprog") && !name.endsWith("/ask.ts"));
  expect(steps.filter((name) => readFileSync(`examples/${name}`, "utf8").includes('from "stepline"'))).toEqual([]);
});

test.each([
  ["CROP", "kite", 60, 60],
  ["CROP_LEFTOF", "kite", 100, 100],
  ["CROP_RIGHTOF", "kite", 100, 100],
  ["CROP_ABOVE", "kite", 200, 40],
  ["CROP_BELOW", "kite", 200, 60],
  ["CROP", "LEFT", 125, 100],
  ["CROP", "ghost", 200, 100],
])("%s of %s is %i by %i, with a thumbnail", async (step, object, width, height) => {
  const { value, steps, warnings } = await run(
    `BOX0=LOC(image=IMAGE,object='${object}')\nIMAGE0=${step}(image=IMAGE,box=BOX0)`,
  );
  expect(value).toEqual({ type: "image", width, height, preview: expect.stringMatching(/^data:image\/jpeg/) });
  expect(steps[1].preview).toEqual(value);
  expect((await sharp(Buffer.from(value.preview.split(",")[1], "base64")).metadata()).width).toBe(Math.min(width, 96));
  expect(warnings.map(({ code }) => code)).toEqual(object === "ghost" ? ["no_box"] : []);
});

const beside = (step) =>
  `BOX0=LOC(image=IMAGE,object='kite')\nIMAGE0=${step}(image=IMAGE,box=BOX0[0])\nANSWER0=VQA(image=IMAGE0,question='What colour is it?')`;

test.each([
  [`${beside("CROP_LEFTOF")}\nFINAL_RESULT=RESULT(var=ANSWER0)`, "red"],
  [`${beside("CROP_RIGHTOF")}\nFINAL_RESULT=RESULT(var=ANSWER0)`, "blue"],
  [
    `BOX0=LOC(image=IMAGE,object='ghost')\nANSWER0=COUNT(box=BOX0)\nANSWER1=EVAL(expr="'yes' if {ANSWER0} > 0 else 'no'")`,
    "no",
  ],
  ["BOX0=LOC(image=IMAGE,object='kite')\nANSWER0=COUNT(box=BOX0)", 2],
  [
    "A0 = VQA(image=LEFT, question='How many kites?')\nA1 = VQA(image=RIGHT, question='Is it day?')\nA2 = EVAL(expr='{A0} + {A0} == 4 and {A1}')",
    true,
  ],
  ["A=EVAL(expr='IMAGE.width / 2')", 100],
])("%s gives %j", async (program, value) => {
  expect(await run(program)).toMatchObject({ status: "ok", value });
});

test("VQA can feed GEOCODE, and the planner sees no pixels", async () => {
  const server = await fakeOpenAi(
    'A=VQA(image=IMAGE, question="Which city or landmark is this?")\nB=GEOCODE(query=A)',
    looking,
  );
  const engine = await testEngine({ steps: visprog, env: server.env });
  const { geojson } = await engine.ask("Where was this photo taken?", { variables: { IMAGE } });
  expect(geojson.features[0].geometry.coordinates.map(Math.round)).toEqual([136, 35]);
  const prompt = JSON.stringify(server.bodies[0].messages);
  expect(prompt).toContain("A=PHOTO_PLACE(image=IMAGE)");
  expect(server.bodies[0].messages.at(-1).content).toMatch(/IMAGE = .*image.*200/);
  expect(prompt).not.toContain("base64");
});

test("without an image, no example about one is shown", async () => {
  const server = await fakeOpenAi('A=DECLINE(reason="No.")');
  await (await testEngine({ steps: visprog, env: server.env })).ask("Where was this photo taken?");
  expect(JSON.stringify(server.bodies[0].messages)).not.toContain("IMAGE");
});

test("text is no image, a box outside the picture is refused, and a text model is not sent half the question", async () => {
  expect((await run("A=VQA(image='photo.jpg', question='What?')")).error.message).toContain("must be an image");
  const outside = JSON.stringify({ boxes: [{ left: 0, top: 0, right: 4000, bottom: 9 }] });
  expect((await run("A=LOC(image=IMAGE, object='kite')", outside, outside)).error.code).toBe("provider_failed");
  const engine = await testEngine({
    steps: visprog,
    model: { name: "text", generate: async () => ({ text: '{"answer": "yes"}' }) },
  });
  const { error } = await engine.run("A=VQA(image=IMAGE, question='What?')", { variables: { IMAGE } });
  expect(error).toMatchObject({ code: "missing_setting", message: expect.stringContaining("takes no images") });
});

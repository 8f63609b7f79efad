import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import sharp from "sharp";
import { expect, onTestFinished, test } from "vitest";
import { createVisprog, Image, openAiEditor } from "../../examples/visprog/index.ts";
import { outlined } from "../../examples/visprog/outlines.ts";
import { boundsOf, Region } from "../../examples/visprog/region.ts";
import { testEngine } from "../support/engine.ts";
import { fakeOpenAi } from "../support/fake-openai.ts";

const filled = (width, height, background) => sharp({ create: { width, height, channels: 3, background } });
const patch = async (left, background) => ({ input: await filled(60, 60, background).png().toBuffer(), left, top: 20 });

/** 200 by 100 and green, with a red square on the left and a blue one on the right. */
const photo = sharp(
  await filled(200, 100, "#00ff00")
    .composite([await patch(20, "red"), await patch(120, "blue")])
    .png()
    .toBuffer(),
);
const IMAGE = await Image.open(await photo.toBuffer());
const GPS = {
  GPSLatitudeRef: "N",
  GPSLatitude: "35/1 0/1 36/1",
  GPSLongitudeRef: "E",
  GPSLongitude: "135/1 45/1 36/1",
};
const tagged = (tags = GPS) => photo.clone().withExif({ IFD0: { Artist: "Hanako" }, IFD3: tags });

/** A square's outline, at half the picture's size. */
function square(left, category) {
  const isIn = (x, y) => x >= left && x < left + 30 && y >= 10 && y < 40;
  const data = Uint8Array.from({ length: 5000 }, (_, at) => (isIn(at % 100, Math.floor(at / 100)) ? 255 : 0));
  const mask = { data, width: 100, height: 50 };
  return new Region(boundsOf(mask, IMAGE), category, mask);
}

/** No model: it finds the two squares, and scores a colour's name by the pixels that it is given. */
const vision = {
  detect: async (_, object) => (object === "ghost" ? [] : [square(10).box, square(60).box]),
  segment: async () => [square(10, "box"), square(60, "crate")],
  classify: (images, labels) =>
    Promise.all(
      images.map(async (image) => {
        const [red, , blue] = (await image.pixels().stats()).channels.map(({ mean }) => mean);
        return labels.map((label) => (label.includes("red") ? red : label.includes("blue") ? blue : 50));
      }),
    ),
};

async function run(program, { image = IMAGE, replies, ...parts } = {}) {
  const server = replies && (await fakeOpenAi(...replies));
  const engine = await testEngine({ steps: createVisprog({ vision, ...parts }), ...(server && { env: server.env }) });
  return { ...(await engine.run(program, { variables: { IMAGE: image } })), server };
}

/** A pixel of the last line's picture, with each channel as 0, 1 or 2, so that JPEG's noise does not matter. */
async function shades({ steps }, left, top) {
  const picture = sharp(Buffer.from(steps.at(-1).picture.split(",")[1], "base64"));
  const pixel = await picture.extract({ left, top, width: 1, height: 1 }).raw().toBuffer();
  return [...pixel].map((value) => (value < 40 ? 0 : value < 215 ? 1 : 2)).join("");
}

const selecting = (query) =>
  `OBJ0=SEG(image=IMAGE)\nOBJ1=SELECT(image=IMAGE,object=OBJ0,query='${query}',category=None)\n`;

test("knowledge tagging gives LIST's names to the faces, and every visual line shows a picture", async () => {
  const { status, steps, answer } = await run(
    "OBJ0=FACEDET(image=IMAGE)\nLIST0=LIST(query='colours',max=2)\nOBJ1=CLASSIFY(image=IMAGE,object=OBJ0,categories=LIST0)\nIMAGE0=TAG(image=IMAGE,object=OBJ1)",
    { replies: ['{"names": ["blue </text>&", "red"]}'] },
  );
  expect(status).toBe("ok");
  expect(steps[2].preview).toMatchObject([
    { box: [20, 20, 80, 80], category: "red" },
    { box: [120, 20, 180, 80], category: "blue </text>&" },
  ]);
  expect(steps.map(({ picture }) => picture !== undefined)).toEqual([true, false, true, true]);
  expect(answer).toContain("Here is the picture.");
});

test.each([
  ["object=A,categories='blue'", [[120, "blue"]]],
  ["object=[A[0], [20, 20, 100, 100]],categories=['red', 'blue']", [[20, "red"]]],
  ["categories=['anything', 'red']", [[0, "anything"]]],
])("CLASSIFY(%s) names %j", async (given, named) => {
  const { value } = await run(`A=LOC(image=IMAGE,object='square')\nB=CLASSIFY(image=IMAGE,${given})`);
  expect(value.map(({ box, category }) => [box[0], category])).toEqual(named);
});

test.each([
  ["query='the blue one'", "crate"],
  ["query='Box'", "box"],
  ["query='red,blue'", "box and crate"],
  ["query='blue',category='box'", "box"],
])("SELECT(%s) chooses %s", async (given, answer) => {
  expect(await run(`A=SEG(image=IMAGE)\nB=SELECT(image=IMAGE,object=A,${given})`)).toMatchObject({ answer });
});

test.each([
  ["A=SEG(image=IMAGE)", "box ×2"],
  ["A=SEG(image=IMAGE)\nB=SELECT(image=IMAGE,object=A,query='blue')", "blue"],
  ["A=LOC(image=IMAGE,object='square')", "Found in the picture: 2."],
  ["A=CROP(image=IMAGE,box=[20, 20, 80, 80])", "Here is the picture."],
])("%s is worded as %s", async (program, answer) => {
  const segment = async () => [square(10, "box"), square(20, "box"), square(60, null)];
  expect(await run(program, { vision: { ...vision, segment } })).toMatchObject({ answer });
});

test("a thing gets the outline that fits it, its part is dropped, and what is left has no name", () => {
  const [left, right] = [square(10).mask(), square(60).mask()];
  const part = { ...left, data: left.data.map((value, at) => (at % 100 < 22 ? value : 0)) };
  const around = { ...left, data: left.data.map((value, at) => 255 - value - right.data[at]) };
  const outlines = [
    { mask: around, score: 1 },
    { mask: part, score: 0.99 },
    { mask: left, score: 0.8 },
    { mask: right, score: 0.5 },
  ];
  const things = [
    new Region([18, 18, 84, 84], "box"),
    new Region([20, 20, 44, 80], "box"),
    new Region([150, 0, 160, 9], "ghost"),
  ];
  expect(outlined(things, outlines, IMAGE).map(({ box, category }) => [category, box])).toEqual([
    ["box", [20, 20, 80, 80]],
    [null, [0, 0, 200, 100]],
  ]);
});

test("COLORPOP, BGBLUR and EMOJI change only what they should", async () => {
  const popped = await run(`${selecting("red")}A=COLORPOP(image=IMAGE,object=OBJ1)`);
  expect([await shades(popped, 50, 50), await shades(popped, 150, 50)]).toEqual(["200", "111"]);
  const blurred = await run(`${selecting("red")}A=BGBLUR(image=IMAGE,object=OBJ1)`);
  expect([await shades(blurred, 50, 50), await shades(blurred, 150, 20)]).toEqual(["200", "011"]);
  const hidden = await run(`${selecting("blue")}A=EMOJI(image=IMAGE,object=OBJ1,emoji='winking_face')`);
  expect(await shades(hidden, 50, 50)).toBe("200");
  expect(await shades(hidden, 124, 24)).toMatch(/^21/);
});

test("an edit with nothing to edit fails, and a missing model names its setting", async () => {
  const none = await run("A=LOC(image=IMAGE,object='ghost')\nB=EMOJI(image=IMAGE,object=A,emoji='smiling_face')");
  expect(none).toMatchObject({ status: "failed", answer: expect.stringContaining("nothing was changed") });
  expect((await run("A=SEG(image=IMAGE)", { vision: undefined })).error.message).toContain("npm install");
  const unset = await run(`${selecting("red")}A=REPLACE(image=IMAGE,object=OBJ1,prompt='a moon')`);
  expect(unset.error.message).toContain("VISPROG_EDITOR");
});

test("REPLACE sends a bare picture and its mask, and takes only the object from the reply", async () => {
  const sent = {};
  // The shared loopback server reads bodies as text, and this one is binary.
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    Object.assign(sent, { url, headers, form: await new Response(await buffer(request), { headers }).formData() });
    const white = await filled(300, 200, "white").png().toBuffer();
    response.end(JSON.stringify({ created: 1, data: [{ b64_json: white.toString("base64") }] }));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const result = await run(`${selecting("red")}A=REPLACE(image=IMAGE,object=OBJ1,prompt='a moon')`, {
    editor: openAiEditor({
      model: "gpt-image-2",
      apiKey: "k",
      baseUrl: `http://127.0.0.1:${server.address().port}/v1`,
    }),
    image: await Image.open(await tagged().jpeg().toBuffer()),
  });
  expect([await shades(result, 50, 50), await shades(result, 150, 50)]).toEqual(["222", "002"]);
  expect(sent).toMatchObject({ url: "/v1/images/edits", headers: { authorization: "Bearer k" } });
  expect(sent.form.get("prompt")).toContain("a moon");
  const part = async (name) => sharp(Buffer.from(await sent.form.get(name).arrayBuffer()));
  expect((await (await part("image")).metadata()).exif).toBeUndefined();
  const alpha = await (await part("mask")).extractChannel("alpha").raw().toBuffer();
  expect([alpha.length, alpha[50 * 200 + 50], alpha[50 * 200 + 150]]).toEqual([20_000, 0, 255]);
});

const WHERE = "A=PHOTO_PLACE(image=IMAGE)\nB=REVERSE_GEOCODE(at=A)";

test.each(["jpeg", "png", "webp"])("a %s's GPS tag places it with no model call", async (format) => {
  const image = await Image.open(await tagged().toFormat(format).toBuffer());
  const { steps, answer, usage } = await run(WHERE, { image });
  expect(steps[0].preview).toEqual({ lat: 35.01, lng: 135.76 });
  expect(answer).toContain("Kyoto");
  expect(usage.modelCalls).toBe(0);
});

test("a tag's place feeds NEARBY, and is told even when nothing is open", async () => {
  const engine = await testEngine({
    steps: createVisprog(),
    places: [
      { header: ["name", "category", "lat", "lng", "hours"], rows: [["Kissa", "cafe", 35.011, 135.76, "09:00-17:00"]] },
    ],
  });
  const { program } = engine.steps().find(({ name }) => name === "PHOTO_PLACE").examples[1];
  const variables = { IMAGE: await Image.open(await tagged().jpeg().toBuffer()) };
  const answer = async (time) => (await engine.run(program, { variables, now: `2027-04-01T${time}+09:00` })).answer;
  expect(await answer("12:00")).toMatch(/^It was taken near .*Open there now:.*Kissa/s);
  expect(await answer("04:00")).toMatch(/^It was taken near .*Open there now: none/s);
});

test("without a fix the model guesses, sees no metadata, and the answer says so", async () => {
  const zero = "0/1 0/1 0/1";
  const image = await Image.open(
    await tagged({ ...GPS, GPSLatitude: zero, GPSLongitude: zero })
      .jpeg()
      .toBuffer(),
  );
  const { answer, server } = await run(WHERE, { image, replies: ['{"place": "Oslo"}'] });
  expect(answer).toMatch(/Oslo.*a guess/s);
  const sent = Buffer.from(server.bodies[0].messages[0].content[0].image_url.url.split(",")[1], "base64");
  expect((await sharp(sent).metadata()).exif).toBeUndefined();
  expect((await run(WHERE, { image, replies: ['{"place": null}'] })).answer).toContain("do not recognise");
});

test("oversized and broken images are refused, and grey ones are read", async () => {
  const jpeg = await photo.clone().jpeg().toBuffer();
  const huge = Buffer.from(jpeg);
  const frame = huge.indexOf(Buffer.from([0xff, 0xc0]));
  huge.writeUInt32BE(30_000 * 0x10001, frame + 5);
  await expect(Image.open(huge)).rejects.toThrow("at most 50 megapixels, and this is 30000 by 30000");
  await expect(Image.open(Buffer.alloc(51 * 2 ** 20))).rejects.toThrow("at most 50 MB");
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>';
  for (const bytes of [jpeg.subarray(0, -200), Buffer.from("a,b"), Buffer.from(svg), Buffer.alloc(0)])
    await expect(Image.open(bytes)).rejects.toThrow("damaged");
  const grey = await Image.open(await photo.clone().toColourspace("b-w").png().toBuffer());
  expect((await run(`${selecting("box")}A=BGBLUR(image=IMAGE,object=OBJ1)`, { image: grey })).status).toBe("ok");
});

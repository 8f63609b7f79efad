import sharp from "sharp";
import { expect, test } from "vitest";
import { createVisprog } from "../../examples/visprog/index.ts";
import { exportResult } from "../../src/exports/export-result.ts";
import { createApp } from "../../src/server/index.ts";
import { testEngine } from "../support/engine.ts";

const png = await sharp({ create: { width: 40, height: 20, channels: 3, background: "red" } })
  .png()
  .toBuffer();
const PHOTO = new File([png], "Holiday.PNG");

async function post(path, program, files) {
  const app = createApp(await testEngine({ steps: createVisprog() }));
  const body = new FormData();
  body.set("program", program);
  for (const [name, file] of Object.entries(files)) body.set(name, file);
  const response = await app.request(`http://localhost${path}`, { method: "POST", body });
  return { app, status: response.status, json: await response.json() };
}

test("uploaded photos become images beside a table, and the page is told of them", async () => {
  const files = { IMAGE: PHOTO, IMAGE_2: PHOTO, T: new File(["a,b\n1,2\n"], "t.csv") };
  const { app, json } = await post("/v1/run", "A=EVAL(expr=[IMAGE.width, IMAGE_2.height, len(T)])", files);
  expect(json.value).toEqual([40, 20, 1]);
  const { opens } = await (await app.request("http://localhost/v1/page")).json();
  expect(opens).toEqual([{ extensions: expect.arrayContaining([".png"]), variable: "IMAGE" }]);
});

test.each([
  [{ IMAGE: PHOTO }, 200, "diagnostics"],
  [{ IMAGE: new File(["no picture"], "a.jpg") }, 400, "File IMAGE: The file is damaged"],
  [{ A: PHOTO, B: PHOTO, C: PHOTO, D: PHOTO, E: PHOTO }, 400, "At most 4 files"],
])("a check of no program opens the files, as the app relies on (%#)", async (files, status, text) => {
  const reply = await post("/v1/check", "", files);
  expect([reply.status, JSON.stringify(reply.json)]).toEqual([status, expect.stringContaining(text)]);
});

test("the report shows each line's picture, and takes no address for one", async () => {
  const program = "A=LOC(image=IMAGE, object='LEFT')\nB=COLORPOP(image=IMAGE, object=A)";
  const { json } = await post("/v1/run", program, { IMAGE: PHOTO });
  const page = new TextDecoder().decode((await exportResult(json, "html")).bytes);
  for (const { picture, variable } of json.steps) expect(page).toContain(`<img src="${picture}" alt="${variable}">`);
  const steps = [{ ...json.steps[0], picture: "https://example.com/a.png" }];
  await expect(exportResult({ ...json, steps }, "html")).rejects.toThrow("picture");
});

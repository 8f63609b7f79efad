import sharp from "sharp";
import { expect, test } from "vitest";
import { importModule } from "../../../src/cli/user-modules.ts";
import { scriptedModel } from "../../support/scripted-model.ts";
import { ask, download, openApp, PHONE } from "./browser.ts";

test("a photo is added as IMAGE, and its pictures show in the answer and the report", async () => {
  const { createVisprog } = await importModule("examples/visprog/index.ts");
  const model = scriptedModel('A=LOC(image=IMAGE, object="LEFT")\nB=COLORPOP(image=IMAGE, object=A)');
  const { page } = await openApp({ engine: { model, steps: createVisprog() }, viewport: PHONE });
  const red = sharp({ create: { width: 200, height: 100, channels: 3, background: "red" } });
  await page.getByRole("button", { name: "Add a file" }).waitFor();
  const photo = { name: "holiday.png", mimeType: "image/png", buffer: await red.png().toBuffer() };
  await page.locator("input[type=file]").setInputFiles(photo);
  await page.getByAltText("holiday.png").waitFor();
  await page.getByRole("button", { name: "Done" }).click();
  await ask(page, "Keep the colour only on the left");
  expect(await page.locator(".answer .picture").getAttribute("src")).toMatch(/^data:image\/jpeg/);
  expect(await page.locator(".downloads button").allTextContents()).toEqual(["Report"]);
  expect((await download(page, "Report")).text.match(/<img /g)).toHaveLength(3);
});

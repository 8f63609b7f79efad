import { homedir } from "node:os";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { importModule } from "../../src/cli/user-modules.ts";
import { testEngine } from "../support/engine.ts";

// scripts/install-vision.sh fills this folder.
const FOLDER = process.env.STEPLINE_TEST_VISION ?? join(homedir(), ".cache/stepline-ci/vision");

test("real models find an astronaut's face, no dog, what she is, and her outline", async () => {
  const { createVisprog, Image, localVision } = await importModule("examples/visprog/index.ts");
  const vision = localVision({
    detector: join(FOLDER, "google/owlvit-base-patch32"),
    classifier: join(FOLDER, "google/siglip-base-patch16-224"),
    segmenter: join(FOLDER, "facebook/sam-vit-base"),
    threads: 1,
  });
  const engine = await testEngine({ steps: createVisprog({ vision }), limits: { deadlineMs: 220_000 } });
  const program = [
    "A=FACEDET(image=IMAGE)",
    'B=LOC(image=IMAGE, object="dog")',
    'C=CLASSIFY(image=IMAGE, object=[[0, 0, 512, 512], [0, 0, 80, 200]], categories=["a flag", "an astronaut"])',
    "D=SEG(image=IMAGE)",
    'E=SELECT(image=IMAGE, object=D, query="person")',
    "F=COLORPOP(image=IMAGE, object=E)",
  ];
  const IMAGE = await Image.open(join(FOLDER, "photos/astronaut.png"));
  const { error, steps } = await engine.run(program.join("\n"), { variables: { IMAGE } });
  expect(error).toBeFalsy();
  // Within 50 pixels of the face's box.
  expect(steps[0].preview.map(({ box }) => box)).toEqual([[180, 70, 270, 185].map((at) => expect.closeTo(at, -2))]);
  expect(steps[1].preview).toEqual([]);
  expect(steps[2].preview.map(({ category }) => category)).toEqual(["an astronaut", "a flag"]);
  const popped = Buffer.from(steps[5].picture.split(",")[1], "base64");
  async function isColoured(left, top) {
    const pixel = await sharp(popped).extract({ left, top, width: 1, height: 1 }).raw().toBuffer();
    return Math.max(...pixel) - Math.min(...pixel) > 20;
  }
  // Her suit and her cheek; then a red stripe of the flag, which lies inside her box, and the shuttle's tank.
  const points = [
    [100, 380],
    [200, 125],
    [50, 180],
    [418, 40],
  ];
  expect(await Promise.all(points.map((point) => isColoured(...point)))).toEqual([true, true, false, false]);
});

import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { importModule } from "../../src/cli/user-modules.ts";
import { testEngine } from "../support/engine.ts";

// scripts/install-vision.sh fills this folder.
const FOLDER = process.env.STEPLINE_TEST_VISION ?? join(homedir(), ".cache/stepline-ci/vision");

test("real models find an astronaut's face, no dog, and what she is", async () => {
  const { createVisprog, Image, localVision } = await importModule("examples/visprog/index.ts");
  const vision = localVision({
    detector: join(FOLDER, "google/owlvit-base-patch32"),
    classifier: join(FOLDER, "google/siglip-base-patch16-224"),
    threads: 1,
  });
  const engine = await testEngine({ steps: createVisprog({ vision }), limits: { deadlineMs: 220_000 } });
  const { error, steps, answer } = await engine.run(
    'A=FACEDET(image=IMAGE)\nB=LOC(image=IMAGE, object="dog")\nC=CLASSIFY(image=IMAGE, object=[[0, 0, 512, 512], [0, 0, 80, 200]], categories=["a flag", "an astronaut"])',
    { variables: { IMAGE: await Image.open(join(FOLDER, "photos/astronaut.png")) } },
  );
  expect(error).toBeFalsy();
  // Within 50 pixels of the face's box.
  expect(steps[0].preview.map(({ box }) => box)).toEqual([[180, 70, 270, 185].map((at) => expect.closeTo(at, -2))]);
  expect(steps[1].preview).toEqual([]);
  expect(answer).toBe("an astronaut and a flag");
});

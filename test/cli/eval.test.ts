import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FERRIES, jsonLines } from "../evaluation/results.ts";
import { scratchFolder } from "../support/cli.ts";
import { commandsIn } from "../support/cli-here.ts";
import { fakeOpenAi, saying } from "../support/fake-openai.ts";

test("eval scores a set, resumes after an outage, and refuses another strategy's journal", async () => {
  const folder = await scratchFolder();
  const [set, journal] = [join(folder, "set.jsonl"), join(folder, "journal.jsonl")];
  await writeFile(
    set,
    jsonLines(
      { id: "count", question: "How many islands are there?", answers: ["2"], ...FERRIES },
      { id: "nearest", question: "Which island is nearest?", answers: ["Mull"], ...FERRIES },
    ),
  );
  const server = await fakeOpenAi(() =>
    server.requests.length === 2
      ? Response.json({ error: { message: "The key has expired." } }, { status: 401 })
      : saying("A=COUNT(items=T)"),
  );
  const env = { OPENAI_BASE_URL: `${server.url}/v1`, STEPLINE_MODEL: "small" };
  const stepline = commandsIn(folder, env);
  const run = (...flags) => stepline("eval", set, "--journal", journal, ...flags);

  const broken = await run();
  expect(broken).toMatchObject({ code: 1, stdout: expect.stringMatching(/Unanswered nearest.*Incomplete: 1 of 2/s) });
  expect(broken.stderr).toContain("50% 1 of 2");

  const resumed = await run("--json");
  expect(resumed.code).toBe(0);
  expect(JSON.parse(resumed.stdout)).toMatchObject({
    accuracy: { right: 1, of: 2 },
    checked: { firstTry: 1, inTheEnd: 1 },
    misses: [{ id: "nearest", program: "A=COUNT(items=T)", wanted: '["Mull"]', predicted: "2" }],
  });
  expect(server.requests).toHaveLength(3);

  await expect(run("--strategy", "stepwise")).rejects.toThrow('its strategy is "auto", not "stepwise"');
});

import { copyFile, writeFile } from "node:fs/promises";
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

test("a journal of the first release resumes without asking anything again", async () => {
  const folder = await scratchFolder();
  const fixture = (name) => join(import.meta.dirname, "../evaluation/fixtures", name);
  const journal = join(folder, "journal.jsonl");
  await copyFile(fixture("released-journal.jsonl"), journal);
  const server = await fakeOpenAi(() => saying("A=EVAL(expr=4)"));
  const stepline = commandsIn(folder, { OPENAI_BASE_URL: `${server.url}/v1`, STEPLINE_MODEL: "small" });
  const { stdout } = await stepline("eval", fixture("released-set.jsonl"), "--journal", journal, "--json");
  expect(JSON.parse(stdout)).toMatchObject({ accuracy: { right: 1, of: 2 }, misses: [{ id: "sum", predicted: "3" }] });
  expect(server.requests).toHaveLength(0);
});

test("judge reads the conversations that eval recorded", async () => {
  const folder = await scratchFolder();
  const [set, journal] = [join(folder, "set.jsonl"), join(folder, "journal.jsonl")];
  await writeFile(set, jsonLines(...[1, 2].map((id) => ({ id, turns: [{ question: `What is ${id} and 1?` }] }))));
  const verdict = JSON.stringify({ turns: [{ reason: "Too curt.", acceptable: false, wrongFact: false }] });
  let reply = "A=EVAL(expr=1+1)";
  const server = await fakeOpenAi(() => saying(reply));
  const stepline = commandsIn(folder, { OPENAI_BASE_URL: `${server.url}/v1`, STEPLINE_MODEL: "small" });
  expect((await stepline("eval", set, "--journal", journal, "--concurrency", "2")).code).toBe(0);
  reply = verdict;
  const { code, stdout } = await stepline("judge", journal, "--concurrency", "2");
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringMatching(/Too curt.*0 of 2 turns/s) });
});

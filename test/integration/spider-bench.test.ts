import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { execute, scratchFolder } from "../support/cli.ts";
import { fakeOpenAi, saying } from "../support/fake-openai.ts";

const COUNT = "SELECT count(*) FROM ferry";
const JOINED = "SELECT ferry.name, port.name FROM ferry JOIN port ON port.id = ferry.port_id";

async function smallSpider(folder) {
  const table = (name, ...columns) => ({
    name,
    columns: columns.map((column) => ({ name: column, type: column === "name" ? "TEXT" : "INTEGER" })),
    primary_key: [columns[0]],
    foreign_keys: [],
  });
  const questions = [
    { id: "a", question: "How many ferries?", sql: COUNT, rows: [[1]] },
    { id: "b", question: "How many boats?", sql: COUNT, rows: [[1]] },
    { id: "c", question: "Where is each ferry?", sql: JOINED, rows: [["Oban", "Mull"]] },
  ];
  await mkdir(join(folder, "spider/sea"), { recursive: true });
  const files = {
    "spider/schema.json": JSON.stringify({ sea: [table("ferry", "name", "port_id"), table("port", "id", "name")] }),
    "spider/sea/ferry.csv": "name,port_id\nMull,1\n",
    "spider/sea/port.csv": "id,name\n1,Oban\n",
    "spider-dev.jsonl": questions.map((each) => JSON.stringify({ ...each, db: "sea", ordered: false })).join("\n"),
  };
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
}

test("the Spider bench scores each variant, and resumes without asking again", async () => {
  const folder = await scratchFolder();
  await smallSpider(folder);
  // Whatever the question, this model writes the join, so it is right half of the time.
  const server = await fakeOpenAi(({ messages: [{ content }] }) => {
    if (content.startsWith("Write one SQLite")) return saying(`\`\`\`sql\n${JOINED};\n\`\`\``);
    if (content.includes('{"tasks"')) return saying('{"tasks": ["Query."]}');
    if (content.includes('{"answered"')) return saying('{"answered": true, "gap": ""}');
    return saying(`A=SQL(source="sea", query="${JOINED}")`);
  });
  const flags = ["--limit", "2", "--variants", "plain,examples-0,examples-5,agents"];
  const bench = () =>
    execute(process.execPath, ["--import", "tsx", "bench/spider.ts", join(folder, "journals"), folder, ...flags], {
      env: { ...server.env, STEPLINE_MODEL: "scripted" },
    });
  const { stdout, stderr } = await bench();
  expect(stdout, stderr).toContain("| Spider | plain | 2 of 2 | 1 right, 50.0 (9.5 to 90.5) |  |  | 1.00 | 2009 |");
  expect(stdout).toContain("| Spider | agents | 2 of 2 | 1 right, 50.0 (9.5 to 90.5) |  | 2 of 2 | 3.00 | 6027 |");
  expect(stdout).toContain("| Those with a join | plain | 1 of 1 | 1 right,");
  expect(server.bodies.slice(2, 6).map(({ messages }) => messages.length)).toEqual([2, 2, 12, 12]);
  const { length } = server.bodies;
  expect((await bench()).stdout).toBe(stdout);
  expect(server.bodies).toHaveLength(length);
});

import { readdirSync, readFileSync } from "node:fs";
import * as main from "../../src/index.ts";
import * as kit from "../../src/kit/index.ts";
import * as testing from "../../src/testing/index.ts";

const importsOf = (entry, module) => Object.keys(module).map((name) => [name, `import { ${name} } from "${entry}";`]);

/** What an example with no imports of its own may take for granted. */
const GIVEN = new Map([
  ...importsOf("stepline/testing", testing),
  ...importsOf("stepline/kit", kit),
  ...importsOf("stepline", main),
  ["expect", 'import { expect } from "vitest";'],
  ["context", 'declare const context: import("stepline").StepContext;'],
  ["engine", 'declare const engine: import("stepline").Engine;'],
  ["step", 'declare const step: import("stepline").Step;'],
]);

function asModule(code) {
  if (/^import /m.test(code)) return code;
  const needed = [...GIVEN].filter(
    ([name]) => new RegExp(`\\b${name}\\b`).test(code) && !code.includes(`const ${name} `),
  );
  return `${needed.map(([, line]) => line).join(" ")} export {};\n${code}`;
}

/** Every `@example` in `src/` as a module, by a file name that says where it stands. */
export function sourceExamples() {
  const paths = readdirSync("src", { recursive: true }).filter((path) => path.endsWith(".ts"));
  const examples = paths.flatMap((path) => {
    const text = readFileSync(`src/${path}`, "utf8");
    return [...text.matchAll(/@example\b(.*?)(?=\*\/|^ *\* @)/gms)].map(({ 1: comment, index }) => {
      const line = text.slice(0, index).split("\n").length;
      const code = comment.replace(/^ *\* ?/gm, "").replace(/^```.*$/gm, "");
      return [`source/${path}/line-${line}.tsx`, asModule(code)];
    });
  });
  return Object.fromEntries(examples);
}

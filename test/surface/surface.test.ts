import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { createCommands } from "../../src/cli/commands.ts";
import { createApp } from "../../src/server/index.ts";
import { testEngine } from "../support/engine.ts";
import { publicTypes } from "./public-types.ts";

// A failure here means that something promised has changed. If that was meant, run `npm run snapshot`.

const ENTRIES = {
  stepline: "src/index.ts",
  "stepline/client": "src/client/index.ts",
  "stepline/kit": "src/kit/index.ts",
  "stepline/react": "src/client/react.ts",
  "stepline/server": "src/server/index.ts",
  "stepline/testing": "src/testing/index.ts",
  "stepline/ui": "web/src/ui.tsx",
};

const lines = (items) => `${items.join("\n")}\n`;

test("types", async () => {
  const published = Object.keys(manifest.exports).filter((path) => !/\.(json|css)$/.test(path));
  expect(Object.keys(ENTRIES)).toEqual(published.map((path) => path.replace(".", "stepline")).sort());
  await expect(publicTypes(ENTRIES)).toMatchFileSnapshot("types.txt");
}, 180_000);

/** JSON as an outline with sorted keys, in which whatever fits takes one line. */
function outline(value, indent = "") {
  return Object.keys(value)
    .sort()
    .flatMap((key) => {
      const flat = JSON.stringify(value[key]);
      if (flat.length <= 100 || typeof value[key] !== "object") return `${indent}${key}: ${flat}`;
      return [`${indent}${key}:`, ...outline(value[key], `${indent}  `)];
    });
}

test("routes", async () => {
  const reply = await createApp(await testEngine()).request("/openapi.json");
  const isProse = (key, value) =>
    key === "example" || (/^(description|summary)$/.test(key) && typeof value === "string");
  const { paths, components } = JSON.parse(await reply.text(), (key, value) =>
    isProse(key, value) ? undefined : value,
  );
  await expect(lines(outline({ paths, components }))).toMatchFileSnapshot("routes.txt");
});

function flagsOf(command, path) {
  const choices = ({ argChoices }) => (argChoices ? ` (${argChoices.join("|")})` : "");
  const operands = command.registeredArguments.map((operand) => {
    const name = `${operand.name()}${operand.variadic ? "..." : ""}`;
    return `${operand.required ? `<${name}>` : `[${name}]`}${choices(operand)}`;
  });
  const flags = command.options.map((option) => {
    const preset = option.defaultValue === undefined ? "" : ` = ${JSON.stringify(option.defaultValue)}`;
    return `  ${option.flags}${choices(option)}${preset}${option.mandatory ? ", required" : ""}`;
  });
  const below = command.commands.flatMap((child) => flagsOf(child, `${path} ${child.name()}`));
  return [[path, ...operands].join(" "), ...flags.sort(), ...below];
}

test("flags", async () => {
  await expect(lines(flagsOf(createCommands(), "stepline"))).toMatchFileSnapshot("flags.txt");
});

test("steps", async () => {
  // This adds HTTP_JSON, and is never called.
  const engine = await testEngine({ endpoints: { example: "http://127.0.0.1/" } });
  const signatures = engine.steps().map(({ name, arguments: args, returns, columns, writes }) => {
    const given = args.map(
      ({ name, required, choices, type }) => `${name}${required ? "" : "?"}: ${choices?.join("|") ?? type}`,
    );
    return `${name}(${given.join(", ")}) -> ${returns ?? "any"}${columns ? ` [${columns.join(", ")}]` : ""}${writes ? ", writes" : ""}`;
  });
  await expect(lines(signatures.sort())).toMatchFileSnapshot("steps.txt");
});

// The folders of `src/`, lowest first. Each may import only those before it, and `x.ts` counts as part of `x/`.
const LAYERS = [
  "parser",
  "messages",
  "text",
  "runtime",
  "sql",
  "tables",
  "providers",
  "kit",
  "options",
  "prompts",
  "planners",
  "store",
  "saved",
  "exports",
  "interpreters",
  "engine",
  "config",
  "tools",
  "index",
  "testing",
  "server",
  "client",
  "evaluation",
  "cli",
];

const within = (...layers) => `^src/(${layers.join("|")})(/|\\.ts$)`;

export default {
  forbidden: [
    ...LAYERS.map((layer, index) => ({
      name: "layers",
      from: { path: within(layer) },
      to: { path: "^src/", pathNot: within(...LAYERS.slice(0, index + 1)) },
    })),
    { name: "folder-in-no-layer", from: { path: "^src/", pathNot: within(...LAYERS) }, to: {} },
    {
      name: "steps-use-the-kit",
      from: { path: within("interpreters") },
      to: { pathNot: within("interpreters", "kit") },
    },
    { name: "no-cycle", from: {}, to: { circular: true } },
  ].map((rule) => ({ ...rule, severity: "error" })),
  options: { tsPreCompilationDeps: true, includeOnly: "^src/", skipAnalysisNotInRules: true },
};

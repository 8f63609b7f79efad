import license from "rollup-plugin-license";
import { defineConfig, type UserConfig } from "tsdown";
import { mapData } from "./web/map-data.ts";

/** With one list of files, all three builds share one TypeScript program. Making one takes longer than the bundling. */
const dts = { tsconfig: "tsconfig.types.json", eager: true };

const shared: UserConfig = {
  platform: "node",
  target: "node20.19",
  fixedExtension: false,
  dts,
  // Chevrotain is a dev dependency so that it is bundled: on its own it takes 250 ms to import.
  // Zod's code is bundled for the same reason. Its types stay the package's own.
  deps: { onlyBundle: false, alwaysBundle: (id, importer) => id === "zod" && !importer?.endsWith(".d.ts") },
};

export default defineConfig([
  {
    ...shared,
    entry: {
      index: "src/index.ts",
      kit: "src/kit/index.ts",
      server: "src/server/index.ts",
      testing: "src/testing/index.ts",
      cli: "src/cli/main.ts",
    },
    plugins: [license({ thirdParty: { output: "dist/LICENSES.txt" } })],
    // What every engine needs is one file, which loads sooner than the forty that it would be split into.
    outputOptions: {
      comments: { jsdoc: false },
      codeSplitting: { groups: [{ name: "core", test: /src[\\/](config|engine[\\/]index)\.ts$/ }] },
    },
  },
  {
    ...shared,
    // These are built apart, so that they do not load that file.
    entry: {
      client: "src/client/index.ts",
      react: "src/client/react.ts",
      "sql-process": "src/tables/sql/sql-process.ts",
      "read-process": "src/tables/files/read-process.ts",
      "export-process": "src/server/export-process.ts",
      "sqlite-process": "src/providers/sources/drivers/sqlite-process.ts",
    },
  },
  {
    // The app's own answer, cards and map, for other pages. Their bundler brings React, MapLibre and the styles.
    entry: { ui: "web/src/ui.tsx" },
    outDir: "dist/ui",
    platform: "browser",
    tsconfig: "web/tsconfig.json",
    fixedExtension: false,
    dts,
    deps: { onlyBundle: false, neverBundle: [/^stepline\//, /^maplibre-gl/] },
    plugins: [mapData],
    copy: ["web/src/styles/{ui,base,answer,map}.css"],
  },
]);

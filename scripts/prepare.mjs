// Builds the package, unless `dist` was built from these very sources. To install from a git URL, npm prepares twice.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const SOURCES = [
  "src",
  "web",
  "data",
  "package.json",
  "package-lock.json",
  "tsconfig.json",
  "tsconfig.types.json",
  "tsdown.config.ts",
];
/** Any other build empties `dist`, and so removes this. */
const STAMP = "dist/sources.sha256";

const filesAt = (path) =>
  statSync(path).isDirectory() ? readdirSync(path).flatMap((name) => filesAt(join(path, name))) : [path];

const hash = createHash("sha256");
for (const file of SOURCES.filter(existsSync).flatMap(filesAt)) hash.update(`${file}\0`).update(readFileSync(file));
const sources = hash.digest("hex");

if (!existsSync(STAMP) || readFileSync(STAMP, "utf8") !== sources) {
  execSync("tsdown --log-level warn && vite build web --logLevel warn", { stdio: "inherit" });
  writeFileSync(STAMP, sources);
}

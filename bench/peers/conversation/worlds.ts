// The data that each conversation is held over. Both sides get the same engine options and the same description.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "libsql";
import { valueText } from "../../../src/evaluation/evidence.ts";
import type { Engine, EngineOptions } from "../../../src/index.ts";
import { encodeString } from "../../../src/parser/strings.ts";
import { buildRegion } from "../../../src/providers/region/build.ts";
import { CHAIN_SCHEMA, shopChain } from "../../shop-chain.ts";

export interface World {
  /** What the app's maker would tell any assistant. */
  readonly about: string;
  options(dataFolder: string): EngineOptions | Promise<EngineOptions>;
  /** The data's shape, for the loop. Stepline describes it by itself. */
  describe(engine: Engine): Promise<string>;
}

const CHAIN = "The user is an analyst at a Japanese chain of shops. Money is in yen.";

function chainDatabase(): string {
  const folder = mkdtempSync(join(tmpdir(), "stepline-chain-"));
  process.once("exit", () => rmSync(folder, { recursive: true }));
  const database = new Database(join(folder, "chain.db"));
  database.exec("BEGIN");
  for (const [name, rows] of Object.entries(shopChain().database)) {
    database.exec(`CREATE TABLE ${name} (${CHAIN_SCHEMA[name as keyof typeof CHAIN_SCHEMA]})`);
    const insert = database.prepare(`INSERT INTO ${name} VALUES (${rows[0]?.map(() => "?")})`);
    for (const row of rows) insert.run(row);
  }
  database.exec("COMMIT");
  database.close();
  return `sqlite:${join(folder, "chain.db")}`;
}

async function shown(engine: Engine, program: string): Promise<string> {
  const { value, error } = await engine.run(program);
  if (error) throw new Error(error.message);
  return valueText(value);
}

async function describePlaces(engine: Engine): Promise<string> {
  const intro = "The place tools search the app's own places, and a gazetteer of towns.";
  const { value, error } = await engine.run("A=SELECT_ROW(table=PLACES, rows=[1, 2, -1])");
  if (error) return intro;
  const kinds = await engine.run(
    'A=SQL(query="SELECT category, count(*) AS places FROM PLACES GROUP BY 1 ORDER BY 2 DESC, 1")',
  );
  const kindsText = kinds.error ? "" : `\nIts commonest kinds:\n${valueText(kinds.value)}`;
  return `${intro} They are also the table PLACES. Some of it:\n${valueText(value)}${kindsText}`;
}

async function describeDatabase(engine: Engine): Promise<string> {
  const texts = ['The source "chain" is a SQLite database. Query it with SQL and source="chain".'];
  for (const [name, columns] of Object.entries(CHAIN_SCHEMA)) {
    const query = `SELECT * FROM ${name} LIMIT ${name === "products" ? 12 : 3}`;
    const sample = await shown(engine, `A=SQL(source="chain", query=${encodeString(query)})`);
    texts.push(`CREATE TABLE ${name} (${columns});\n${query}\n${sample}`);
  }
  return texts.join("\n\n");
}

const placesIn = (town: string, ...files: string[]): World => ({
  about: `This is a travel app for visitors to ${town}.`,
  options: (folder) => ({ places: files.map((file) => ({ path: join(folder, file) })) }),
  describe: describePlaces,
});

const regionOf = (town: string, extract: string): World => ({
  about: `This is a travel app for visitors to ${town}.`,
  async options(folder) {
    const region = mkdtempSync(join(tmpdir(), "stepline-region-"));
    process.once("exit", () => rmSync(region, { recursive: true }));
    await buildRegion(region, { osm: join(folder, extract) });
    return { region };
  },
  describe: describePlaces,
});

export const WORLDS: Readonly<Record<string, World>> = {
  kyoto: placesIn("Kyoto", "geo/japan/kyoto-sights.csv", "geo/japan/kyoto-osm-pois.geojson"),
  shibuya: regionOf("Shibuya, Tokyo", "regions/shibuya/shibuya.osm.pbf"),
  helsinki: regionOf("Helsinki", "geo/osm/helsinki.osm.pbf"),
  sheet: {
    about: CHAIN,
    options: () => ({ tables: { SHOPS: shopChain().sheet } }),
    async describe(engine) {
      const { value } = await engine.run("A=RESULT(var=SHOPS)");
      const columns = Object(value).columns.map(({ handle, type }: Record<string, string>) => `${handle} ${type}`);
      return `The table SHOPS. In SQL its columns are: ${columns.join(", ")}.\n${valueText(value)}`;
    },
  },
  database: { about: CHAIN, options: () => ({ sources: { chain: chainDatabase() } }), describe: describeDatabase },
};

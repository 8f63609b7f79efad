import type { Configuration } from "../config.ts";
import type { Engine } from "../engine/index.ts";
import { modelNames } from "../providers/model/choose-model.ts";
import { embeddedFile, serverOf } from "../providers/model/from-settings.ts";
import { needsDownload } from "../providers/model/model-file.ts";
import { messageOf } from "../runtime/errors.ts";
import { redact } from "../runtime/results/redact.ts";
import type { Finding } from "./finding.ts";
import type { Flags } from "./flags.ts";
import { withEngine } from "./open-engine.ts";
import { outsideFindings, probeStore } from "./probe-own-parts.ts";
import { regionFindings } from "./probe-region.ts";
import { probeSources } from "./probe-sources.ts";
import { EXIT, print, printJson } from "./terminal.ts";

const MODEL_WAIT_MS = 120_000;
const MODELS_SHOWN = 200;
const KYOTO_STATION = '"34.9858,135.7588"';

/** The smallest program that reaches each provider. */
const PROBES = {
  geocoding: 'A=GEOCODE(query="Kyoto")',
  search: 'A=SEARCH_GOOGLE_WEB(query="Kyoto", max=1)',
  places: `A=NEARBY(query="cafe", near=${KYOTO_STATION}, radius_m=500, max=1)`,
  restaurants: `A=RESTAURANTS(near=${KYOTO_STATION})`,
  hotels: `A=HOTELS(near=${KYOTO_STATION})`,
  routing: `A=ROUTE(from=${KYOTO_STATION}, to="34.9911,135.7585")`,
  python: 'A=PYTHON(code="1 + 1")',
};

export function doctor(flags: Flags): Promise<void> {
  return withEngine(flags, async (engine, configuration) => {
    const { providers, setup } = configuration.services;
    const probes = Object.entries(PROBES).map(([part, program]): Finding | Promise<Finding> => {
      const provider = providers[part] as { readonly name: string } | undefined;
      return provider
        ? probe(engine, part, provider.name, program, setup[part])
        : { part, status: "off", detail: "not set up", advice: setup[part] };
    });
    const sql = probe(engine, "tables", "DuckDB", 'A=SQL(query="SELECT 1")');
    const findings = await Promise.all([probeModel(configuration), sql, ...probes]);
    findings.splice(1, 0, ...(await listModels(configuration)));
    findings.push(
      ...regionFindings(configuration),
      ...(await probeSources(configuration)),
      ...outsideFindings(configuration),
    );
    findings.push(await probeStore(configuration));
    if (flags.json) printJson({ findings });
    else
      print(
        findings
          .map(
            ({ part, status, detail, advice }) =>
              `${status.padEnd(7)}${part.padEnd(13)}${detail}${advice ? `\n${" ".repeat(20)}${advice}` : ""}`,
          )
          .join("\n"),
      );
    if (findings.some(({ status }) => status === "failed")) process.exitCode = EXIT.failed;
  });
}

async function probe(engine: Engine, part: string, name: string, program: string, setup?: string): Promise<Finding> {
  const { error, warnings } = await engine.run(program, { language: "en" });
  const failure = error ?? warnings.find(({ code }) => code === "provider_failed");
  if (failure)
    return { part, status: "failed", detail: failure.message, advice: "Check its key or address, or unset it." };
  const isBasic = name === "the built-in gazetteer" || warnings.some(({ code }) => code === "estimated");
  return { part, status: "ok", detail: name, advice: isBasic ? setup : undefined };
}

async function listModels({ services, settings }: Configuration): Promise<Finding[]> {
  const server = embeddedFile(settings) ? undefined : serverOf(settings);
  if (!server) return [];
  const { ServerConnection } = await import("../providers/model/model-server.ts");
  const names = (await new ServerConnection(undefined, server).models(undefined)).map(({ id }) => id).sort();
  if (names.length === 0) return [{ part: "models", status: "off", detail: "the server lists none" }];
  const detail = redact(modelNames(names, MODELS_SHOWN), services.secrets);
  return [{ part: "models", status: "ok", detail, advice: "STEPLINE_MODEL chooses one." }];
}

async function probeModel({ services, settings }: Configuration): Promise<Finding> {
  const part = "model";
  const file = embeddedFile(settings);
  try {
    if (file && (await needsDownload(file))) {
      const advice = `The first question downloads it to ${file.folder}. To use another: ${services.setup.model}`;
      return { part, status: "off", detail: `${file.source} is not downloaded yet`, advice };
    }
    const messages = [{ role: "user", content: "Say OK." }] as const;
    await services.model?.generate({ messages, maxTokens: 16, signal: AbortSignal.timeout(MODEL_WAIT_MS) });
    return { part, status: "ok", detail: services.model?.name ?? "" };
  } catch (error) {
    return { part, status: "failed", detail: redact(messageOf(error), services.secrets), advice: services.setup.model };
  }
}

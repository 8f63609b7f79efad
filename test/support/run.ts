import { coreSteps } from "../../src/interpreters/core/index.ts";
import { checkProgram } from "../../src/runtime/checking/checker.ts";
import { StepError } from "../../src/runtime/errors.ts";
import { Run } from "../../src/runtime/executing/run.ts";
import { runProgram } from "../../src/runtime/executing/run-program.ts";
import { startVariables } from "../../src/runtime/executing/start-variables.ts";
import { DEFAULT_LIMITS } from "../../src/runtime/limits.ts";
import { buildResult } from "../../src/runtime/results/build-result.ts";
import { createRegistry } from "../../src/runtime/steps/registry.ts";

const NOW = new Date("2026-04-01T00:00:00Z");

function variablesOf({ question, location, now = NOW, timezone = "Asia/Tokyo", previous, variables = {} }) {
  return startVariables({ question, location, now, timezone, previous, given: Object.entries(variables) });
}

/**
 * Runs a program with the core steps and the given parts, without an engine. Options: `steps`, `variables` (tables
 * too), `providers`, `model`, `locate`, `openSql`, `limits`, `secrets`, `location`, `language`, `timezone`, `now`,
 * `previous`, `trustedText`, `signal`, `onEvent`.
 */
export async function run(program, options = {}) {
  const { steps = [], limits, language = "en", timezone = "Asia/Tokyo", now = NOW } = options;
  const services = {
    providers: {},
    setup: {},
    secrets: [],
    locate: async (names) => names.map((name) => new StepError(`${name} was not found.`, { code: "place_not_found" })),
    ...options,
    registry: createRegistry([...coreSteps, ...steps]),
    limits: { ...DEFAULT_LIMITS, ...limits },
  };
  const current = new Run(services, { ...options, language, timezone, now, variables: variablesOf(options) });
  try {
    return await buildResult(current, await runProgram(current, program));
  } finally {
    await current.close();
  }
}

export function diagnose(program, options = {}) {
  return checkProgram(program, createRegistry([...coreSteps, ...(options.steps ?? [])]), variablesOf(options))
    .diagnostics;
}

/** A table result's rows as objects keyed by handle. */
export function recordsOf({ value }) {
  return value.rows.map((row) => Object.fromEntries(value.columns.map(({ handle }, index) => [handle, row[index]])));
}

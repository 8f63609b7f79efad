import type { Configuration } from "../config.ts";
import { SOURCES_SETUP } from "../interpreters/table/sql.ts";
import { messageOf } from "../runtime/errors.ts";
import type { Finding } from "./finding.ts";

/** Connects to each source and counts the tables that may be read there. */
export async function probeSources({ sources, services }: Configuration): Promise<Finding[]> {
  if (sources.length === 0) return [{ part: "sources", status: "off", detail: "not set up", advice: SOURCES_SETUP }];
  const { limits } = services;
  const call = { signal: new AbortController().signal, timezone: "UTC", now: new Date(), limits, warn: () => {} };
  const findings = sources.map(async (source): Promise<Finding> => {
    const part = "source";
    try {
      const { length } = await source.tables(call);
      const idle = await source.idlePatterns(call);
      const detail = `${source.name}: ${source.dialect}, ${length} ${length === 1 ? "table" : "tables"}`;
      if (idle.length > 0) return { part, status: "failed", detail, advice: `No table matches ${idle.join(", ")}.` };
      if (length > 0) return { part, status: "ok", detail };
      return { part, status: "failed", detail, advice: "Check the database's name, and what the account may read." };
    } catch (error) {
      return { part, status: "failed", detail: messageOf(error), advice: "Check its address and account." };
    }
  });
  return Promise.all(findings);
}

import type { Configuration } from "../config.ts";
import { currentPrograms } from "../saved/published.ts";
import type { Finding } from "./finding.ts";

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** The MCP servers have listed their tools by now. An endpoint is not called, since it needs arguments and may write. */
export function outsideFindings({ outside }: Configuration): Finding[] {
  const servers = outside.servers.map(({ name, steps }): Finding => {
    const writing = steps.filter(({ writes }) => writes).length;
    return { part: "mcp", status: "ok", detail: `${name}: ${counted(steps.length, "tool")}, ${writing} writing` };
  });
  const endpoints = outside.endpoints.map(
    (name): Finding => ({ part: "endpoint", status: "ok", detail: `${name}: well formed, not called` }),
  );
  const orOff = (found: Finding[], part: string, advice: string): Finding[] =>
    found.length > 0 ? found : [{ part, status: "off", detail: "not set up", advice }];
  return [
    ...orOff(servers, "mcp", "Give --mcp NAME=COMMAND or --mcp NAME=URL."),
    ...orOff(endpoints, "endpoint", "Give --endpoint NAME=URL."),
  ];
}

export async function probeStore({ published }: Configuration): Promise<Finding> {
  const programs = await published.store.read(currentPrograms);
  const { faults } = published.link(programs.filter(({ publishedVersion }) => publishedVersion !== null));
  const detail = `${published.store.label}: ${counted(programs.length, "saved program")}`;
  const advice = [...faults].flatMap(([name, [first]]) => (first ? `${name} cannot run here. ${first}` : [])).join(" ");
  return { part: "store", status: "ok", detail, advice: advice || undefined };
}

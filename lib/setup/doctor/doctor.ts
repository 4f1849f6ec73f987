import { HOSTS } from "../../hosts/hosts.ts";
import { HOST_NAMES, type HostName, hostsInUse } from "../../project/instructions.ts";
import type { Project } from "../../project/project.ts";
import { Draft } from "../edit/draft.ts";
import { gatePlanOf } from "../gate_plan.ts";
import { HOST_CONFIGS } from "../host_configs.ts";
import { installedProgram, mentionsCai } from "../host_files.ts";
import { type Check, checksOf, type Finding, note, warning } from "./check.ts";
import { hookFindings } from "./hooks.ts";
import { mcpFindings, startMcpServer, trustFindings } from "./hosts.ts";
import { instructionFindings } from "./instructions.ts";
import type { Outcome } from "./probe.ts";
import {
  manifestFindings,
  mirrorFindings,
  postCommitFindings,
  privacyFindings,
  ruleFindings,
  scaffoldFindings,
} from "./repository.ts";

/** Everything that cai doctor looks at. It changes no file. */
export async function examine(project: Project): Promise<Check[]> {
  const { root } = project;
  const draft = new Draft(root);
  const inUse = hostsInUse(root);
  const hosts = HOST_NAMES.filter((host) => inUse.includes(host) || mentionsCai(root, host));
  const servers = new Map<string, Promise<Outcome>>();
  const start = (program: string): Promise<Outcome> =>
    servers.get(program) ?? servers.set(program, startMcpServer(root, program)).get(program)!;
  const noHost = (): Finding[] =>
    hosts.some((host) => mentionsCai(root, host)) ? [] : [warning("No agent host is set up", "Run cai setup.")];
  // Started first, as they wait for other processes.
  const hostChecks = hosts.map((host) => examineHost(project, draft, host, start));
  const plan = gatePlanOf(project);
  return (await Promise.all([
    checksOf("scaffold", () => scaffoldFindings(root)),
    checksOf("manifest", async () => manifestFindings((await plan).packages)),
    checksOf("gate", async () => (await import("./gate.ts")).gateFindings(root, await plan)),
    checksOf("post-commit", () => postCommitFindings(root)),
    checksOf("tool-configs", () => mirrorFindings(project)),
    checksOf("rules", () => ruleFindings(project)),
    checksOf("private-state", () => privacyFindings(root)),
    checksOf("hosts", noHost),
    ...hostChecks,
  ])).flat();
}

async function examineHost(
  project: Project,
  draft: Draft,
  host: HostName,
  start: (program: string) => Promise<Outcome>,
): Promise<Check[]> {
  const instructions = (): Promise<Check[]> =>
    checksOf(`${host}-instructions`, () => instructionFindings(project, host));
  const absent = await checksOf(
    host,
    () =>
      installedProgram(draft, host)
        ? []
        : [note(`${HOST_CONFIGS[host].title} has files here, but no cai`, `Run cai setup --host ${host}.`)],
  );
  if (absent.length > 0) return [...absent, ...await instructions()];
  const hasHooks = HOSTS.has(host);
  return (await Promise.all([
    hasHooks ? checksOf(`${host}-hooks`, () => hookFindings(draft, host)) : [],
    hasHooks ? checksOf(`${host}-trust`, () => trustFindings(project.root, host)) : [],
    checksOf(`${host}-mcp`, () => mcpFindings(draft, host, start)),
    instructions(),
  ])).flat();
}

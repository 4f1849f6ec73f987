import { CaiError } from "../platform/errors.ts";
import { exists } from "../platform/files.ts";
import { programsOnPath } from "../platform/programs.ts";
import { HOST_NAMES, type HostName, hostsInUse } from "../project/instructions.ts";
import { HOST_CONFIGS } from "./host_configs.ts";

/** Checks names that the user typed. `all` stands for every host. */
export function namedHosts(names: readonly string[]): HostName[] {
  const wanted = names.map((name) => name.trim().toLowerCase());
  const unknown = wanted.find((name) => name !== "all" && !HOST_NAMES.some((host) => host === name));
  if (unknown === undefined) return HOST_NAMES.filter((host) => wanted.includes(host) || wanted.includes("all"));
  throw new CaiError(`Unknown host "${unknown}"`, `Use all, or any of: ${HOST_NAMES.join(", ")}.`);
}

/** The hosts with files in the repository or a program on the PATH; failing both, those that read its instructions. */
export async function detectHosts(root: string): Promise<HostName[]> {
  const inUse = hostsInUse(root);
  const installed = await programsOnPath(root, HOST_NAMES.flatMap((host) => HOST_CONFIGS[host].programs));
  const found = HOST_NAMES.filter((host) =>
    inUse.includes(host) || HOST_CONFIGS[host].programs.some((program) => installed.has(program))
  );
  return found.length > 0 ? found : exists(root, "AGENTS.md") ? ["claude", "codex"] : ["claude"];
}

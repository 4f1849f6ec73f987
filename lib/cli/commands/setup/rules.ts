import { CaiError } from "../../../platform/errors.ts";
import { hostsInUse } from "../../../project/instructions.ts";
import { openProject } from "../../../project/project.ts";
import { RULE_HOSTS } from "../../../setup/rule_formats.ts";
import { planRules } from "../../../setup/rules.ts";
import { defineCommand } from "../../command.ts";
import { applyOrCheck, CHECK, hostsOption, printSection } from "./output.ts";

export const command = defineCommand({
  options: { host: { value: "names", about: `Comma-separated, or all: ${RULE_HOSTS.join(", ")}` }, check: CHECK },
  details: "Each document in .cai/context/ and .cai/patterns/ becomes a rule for the globs in its frontmatter, or\n" +
    "else for the paths that it names. Without --host: the hosts that have files in the repository.",
  examples: ["cai rules", "cai rules --host cursor --check"],
  async run({ root, flags }): Promise<number> {
    const wanted = hostsOption(flags.host) ?? hostsInUse(root);
    const hosts = RULE_HOSTS.filter((host) => wanted.includes(host));
    if (hosts.length === 0) {
      throw new CaiError("No host here has path-scoped rules", `Name one with --host: ${RULE_HOSTS.join(", ")}.`);
    }
    const { draft, unscoped } = await planRules(openProject(root), hosts);
    const code = applyOrCheck(draft, flags.check, "cai rules");
    if (!flags.check) printSection("No rule, as they have no globs and name no path", unscoped);
    return code;
  },
});

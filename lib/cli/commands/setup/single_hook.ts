import { planSingleHook, type SingleHook } from "../../../setup/plans.ts";
import { type Command, defineCommand } from "../../command.ts";
import { applyOrCheck } from "./output.ts";

export function singleHookCommand(hook: SingleHook, wanted: boolean): Command {
  const example = `cai ${hook}-${wanted ? "install" : "uninstall"}-hook`;
  return defineCommand({
    options: {},
    details: wanted
      ? "Adds one hook to .claude/settings.json. cai setup installs this and the rest of cai."
      : "Removes cai's hook for this event from .claude/settings.json. Other hooks stay.",
    examples: [example],
    run: async ({ root }) => applyOrCheck(await planSingleHook(root, hook, wanted), false, example),
  });
}

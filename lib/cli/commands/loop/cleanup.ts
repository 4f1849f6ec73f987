import { cleanUp } from "../../../loop/cleanup.ts";
import { defineCommand } from "../../command.ts";
import { answer, repoArgument } from "./json_io.ts";

export const command = defineCommand({
  args: "[repo]",
  options: { apply: { about: "Delete; without it the plan is only shown" } },
  details: "Touches only local devloop/* branches whose work is in the default branch, and their worktrees.",
  examples: ["cai loop cleanup", "cai loop cleanup --apply"],
  folder: repoArgument,
  run: ({ root, flags }) => answer(() => cleanUp(root, flags.apply)),
});

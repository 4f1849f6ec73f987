import { findGuardians } from "../../../guards/guardians.ts";
import { workTreeView } from "../../../guards/repo_view.ts";
import { defineCommand } from "../../command.ts";
import { printError } from "../../terminal.ts";
import { answer, repoArgument } from "./json_io.ts";

export const command = defineCommand({
  args: "[repo]",
  options: {},
  details: "A guardian counts when it is configured and a pull-request workflow runs it. Reasons go to stderr.",
  examples: ["cai loop check-guardians"],
  folder: repoArgument,
  run: ({ root }) =>
    answer(async () => {
      const { reasons, ...report } = await findGuardians(workTreeView(root));
      reasons.forEach(printError);
      return report;
    }),
});

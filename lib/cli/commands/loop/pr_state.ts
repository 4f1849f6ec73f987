import { pullState } from "../../../loop/pull_state.ts";
import { CaiError } from "../../../platform/errors.ts";
import { defineCommand } from "../../command.ts";
import { answer, refuse, repoArgument, WRONG_CALL } from "./json_io.ts";
import { readLog } from "./feature_state.ts";

export const command = defineCommand({
  args: "<repo> <prNumber>",
  options: {},
  details: "With guardians added, reconstructed is the input of next-action. cai loop next does both from a slug.",
  examples: ["cai loop pr-state . 12"],
  usageExitCode: WRONG_CALL,
  folder: repoArgument,
  run({ root, args: [, number = ""] }): number | Promise<number> {
    if (/^\d+$/.test(number)) return answer(() => pullState(root, Number(number), readLog));
    return refuse(new CaiError(`"${number}" is not the number of a pull request`), WRONG_CALL);
  },
});

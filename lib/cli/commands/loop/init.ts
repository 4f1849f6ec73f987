import { OWNER_NAME } from "../../../guards/policy.ts";
import { initLoop } from "../../../loop/setup/init.ts";
import { CaiError } from "../../../platform/errors.ts";
import { defineCommand } from "../../command.ts";
import { answer, repoArgument } from "./json_io.ts";

export const command = defineCommand({
  args: "[repo]",
  options: {
    owner: { about: "Who reviews and is told of escalations: @user or @org/team", value: "name" },
    bot: { about: "The login of the agent's own account", value: "login" },
    force: { about: "Rewrite the required check's workflow" },
  },
  details: "A file that exists is left as it is. notes lists what is left to do.",
  examples: ["cai loop init --owner @octocat --bot my-agent"],
  folder: repoArgument,
  run: ({ root, flags }) =>
    answer(() => {
      const owner = flags.owner?.replace(/^@?/, "@");
      if (owner && !OWNER_NAME.test(owner)) {
        throw new CaiError(`"${flags.owner}" is not an owner`, "Give @user or @org/team.");
      }
      return initLoop(root, { ...flags, owner });
    }),
});
